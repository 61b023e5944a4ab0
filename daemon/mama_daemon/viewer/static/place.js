// Where the reader is: the view, its options and the open record, kept in the address.

export const place = () => ({
  view: "timeline",
  ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))),
});

const addressOf = (values) =>
  `#${new URLSearchParams(Object.entries(values).filter(([, value]) => value))}`;

export const linkTo = (changes) => addressOf({ ...place(), ...changes });
export const linkToView = (view, options) => addressOf({ view, ...options });

/** Move without adding a step to the browser's history. */
export const slideTo = (changes) => location.replace(linkTo(changes));
