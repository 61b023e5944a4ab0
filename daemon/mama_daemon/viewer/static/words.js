// Numbers and times, as people say them.

const UNITS = [
  ["year", 365 * 86400],
  ["month", 30 * 86400],
  ["week", 7 * 86400],
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
];

export const countOf = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const percent = (share) => `${Math.round(share * 100)}%`;

export function ago(seconds) {
  const age = Date.now() / 1000 - seconds;
  const unit = UNITS.find(([, size]) => age >= size);
  return unit ? `${countOf(Math.floor(age / unit[1]), unit[0])} ago` : "just now";
}

// In UTC, as the command line shows them: a date with no time must not slip to the day before.
const dates = (options) => {
  const format = new Intl.DateTimeFormat("en", { ...options, timeZone: "UTC" });
  return (seconds) => format.format(seconds * 1000);
};
export const dayOf = dates({ dateStyle: "medium" });
export const monthOf = dates({ month: "long", year: "numeric" });
