"""The English of deciding, as tables. Rulings and proposals are weighed with these."""

from __future__ import annotations

from mama.wording import Phrases

_WE_WILL = (
    r"(?:let's|let us|we(?:'ll| will| shall| should| need to| want to| have to|'re going to"
    r"| are going to|'re gonna)|i(?: want|'d like| would like)(?: us| you)? to|i'll|i'm going to)"
    r"(?: just| all| also| definitely)?"
)
_ORDER = rf"(?:^(?:just )?|{_WE_WILL} )"
_WE_ARE = r"(?:^|(?:(?<!we )we're|we are|i'm|i am) (?:now |officially |just )?)"
_BUILD = (
    "store|keep|put|make|move|pin|deploy|host|run|serve|write|build|send|route|return|cap|limit|set"
    "|require|enforce|validate|encrypt|hash|sign|cache|retry|log|version|split|merge|ship|target"
    "|support|treat|represent|model|expose|wrap|name|prefix|handle|do|generate|publish|render|save"
    "|persist|index|shard|partition|paginate|reject|allow|disable|enable|vendor|squash|rebase|tag"
    "|rotate|expire|batch|queue|stream|compress|bundle|mock|test|release|authenticate|lock|commit"
    "|implement|rewrite|port|convert|separate|isolate|restrict|block|soft[- ]delete|rate[- ]limit"
)

# The ways to state a ruling, each with its weight. The heaviest that fits a clause counts.
RULING_FORMS = (
    (
        5,
        Phrases(r"""
            (?:we|i|team)(?:'ve| have| has)?(?: all| just| finally| now)? (?:decided|agreed|settled)
            ^(?:decided|settled|agreed) (?:on|to|that|against)|made up my mind|signed off on
            (?:decision|verdict|final (?:call|answer)|ruling|my call)(?: is|(?=:)| made)
            ^decided(?=:)|from (?:now|here|today) on|going forward|moving forward|henceforth
            from this point
            (?:convention|policy|rule|standard)(?: of thumb)?(?: here| for [\w ]{1,25}?)?(?: is
                (?=:))
            as a rule|standardi[sz](?:e|ing) on|non-negotiable|full stop|no exceptions|that's final
            end of (?:discussion|story)|made the call|lock(?:ed)? (?:it )?in|that settles it
            ^settled|hard (?:requirement|rule|no)|house style|ground rule|^approved(?=:)
            for the future|^in future|^period$|(?:new|a|house|golden) rule|as a policy|our (?:stance|baseline|position)|the way we do it|settle this|^always$|^final$|final answer
        """),
    ),
    (
        4,
        Phrases(rf"""
            {_ORDER}(?:go (?:with|for(?! it))|stick (?:with|to)|stay (?:with|on)|settle on|opt for)
            {_ORDER}(?:adopt|commit to(?! main| master| the)|ban|lock in|default to)
            {_WE_ARE}(?:going with|sticking (?:with|to)|staying (?:with|on)|standardi[sz]ing
                adopting)
            {_WE_ARE}(?:switching|moving|migrating|dropping|keeping|ditching|retiring|killing|sunsetting|consolidating|ruling out|vetoing|all in on|committing to)
            we(?:'re| are) (?:not (?:going|doing|using|adding|supporting|\w+ing to)|done with|going)
            (?:we|i)(?:'ve| have)? (?:chose|chosen|choose|picked|pick|went with|opted|landed on)
            (?<=\w )it is(?: then)?$|is the way(?: to go)?$|(?<=\w )(?:wins|won|has to go)$|is the winner
            {_ORDER}(?:always
                never)(?! mind| seen| heard| had| been| thought| on| \w+[^e]ed\b| \w+[^s]s\b)
            we (?:always|never|only|don't ever|no longer)(?! \w+[^e]ed\b| got| had| saw| have| see)
            (?:don't|do not) ever|(?:must|should|shall|will|can|may) (?:always|never|only)
            (?:is|are) (?:banned|forbidden|mandatory|not allowed|off the table|off limits)
            (?:is|are) (?:the|our) (?:single |only |right |best )?(?:source of truth|standard|choice
                call)
            (?:that's|is) what we(?:'ll| will|'re)? (?:use|using|do|doing|go with|going with|want)
        """),
    ),
    (
        3,
        Phrases(rf"""
            {_ORDER}(?:only )?(?:use|pick|choose|prefer|favou?r|switch|migrate|swap|replace|ditch)
            {_ORDER}(?:scrap|avoid|stop using|(?:go )?back to|revert to|deprecate|retire
                drop support)
            ^keep(?! going| it| that| in mind| on| \w+ing\b)|(?:is|are) (?:now )?required
            {_WE_WILL} (?:{_BUILD}|drop|go|not|take|stay)|we (?:won't|will not|prefer|aren't \w+ing|don't need|can't (?:use|have|depend)|stay)|^can't have|^stop \w+ing|there will be no|\w+s? never \w+s
            we(?:'ll| will) be \w+ing|(?:don't|do not) (?:use|want|allow|introduce)
            i(?:'d| would)? (?:rather|prefer)
            must(?! be (?:a|an|the|some\w*|why)\b| have (?:been|\w+ed))|shall|(?<=\w )stays?
            (?:is|are) (?:always|never|out$)|only ever
            (?:^|(?<=: ))no (?!idea|clue|luck|problem|worr|need|rush|error|output|change|differ|res
                one)\w+
            (?:lives?|belongs?) (?:in|on|under|behind|with)|go(?:es)? (?:through|via|behind)
            instead$|(?:is|are) (?:enough|good enough|the plan)|the plan(?: is|(?=:))
        """),
    ),
    (
        2,
        Phrases(rf"""
            ^(?:just |only )?(?:{_BUILD}|drop|go|change|bump|raise|lower)|^(?:don't|do not)
            {_WE_WILL}|we (?:don't |do not )?(?:use|{_BUILD}|follow|go)
            we(?:'re| are) (?:using|doing)|i want|should(?:n't)?|(?<!^i )(?:has|have|needs?) to
            (?:every|each|all|any) [\w -]{{1,30}} (?:needs?|gets?|has)
            (?:is|are) (?:\w+ )?v?\d[\d.]*(?: \w+)?$|^we (?:drop|stop)|(?<=\w )for (?:all|every\w*)
            (?:is|are|gets?|will be) (?:\w+ )?(?:\w+ed|kept|sent|written|built|done|run|read-only)
            (?:is|are) (?:immutable|append-only|stateless|idempotent|optional|opt-in|private)
            (?<=\w )(?:expires?|ships?|go(?:es)? (?:to|in|into|on|out)|runs? (?:on|in|as)|uses?
                owns?)
            (?<=\w )(?:will (?:be|use|run|live|handle)|defaults? to|requires?|gets?|talks? to|only)
            (?<=\w )=|instead of|rather than|everywhere|(?:is|are) fine
        """),
    ),
)

DECLARED_ABROAD = Phrases(r"""
    decidimos|hemos decidido|vamos (?:a )?usar|usaremos|wir (?:nehmen|verwenden|nutzen)
    haben uns für|on part sur|on va utiliser|(?:on a|nous avons) (?:décidé|choisi)|мы решили
    будем использовать|^.{0,40}?(?:(?<![没未])决定(?!吗|不了)|改用|采用|统一用|ことにし|に決め|採用し|기로 (?:했|결정|합|하)).*
""")

# What makes a statement worth keeping.
HABIT = Phrases("always|never|ever|from now on|going forward|before every|after every")
STANDING = Phrases(r"""
    always|never|ever|everywhere|anywhere|across the \w+|throughout|by default|as (?:a|the) default
    (?:in|for) (?:this|the|our)(?: whole| entire)? (?:repo|repository|codebase|project|team|org)
    (?:project|repo|company|team)[- ]wide|going forward|from now on|policy|convention|for good
""")
GENERAL = Phrases(r"all|every|each|any|only|everything|nothing|anything|new \w+s|(?<=\w\w )here$")
DESIGN = Phrases(r"""
    apis?|endpoints?|schemas?|databases?|db|tables?|columns?|migrations?|quer(?:y|ies)|transactions?
    (?:micro)?services?|architecture|layers?|modules?|packages?|librar(?:y|ies)|libs?|frameworks?
    dependenc(?:y|ies)|deps|controllers?|handlers?|components?|workers?|jobs?|queues?|events?
    auth\w*|tokens?|sessions?|passwords?|secrets?|keys?|permissions?|encrypt\w*|cookies?|pii
    tenants?|cach\w+|storage|stored?|retention|backups?|replicas?|shard\w*|index(?:es)?|pagination
    uploads?|deploy\w*|releases?|branch(?:es)?|main|prs?|commits|reviews?|ci|pipelines?|images?
    containers?|logs?|logging|metrics|errors|exceptions?|retr(?:y|ies)|timeouts?|ttl|backoff
    rate[- ]limit\w*|config\w*|flags?|version\w*|formats?|protocols?|timestamps?|dates|money|prices
    amounts|ids?|tests|testing|coverage|mocks?|frontend|backend|clients?|servers?|prod|production
    state|strings|validation|sync|async|locks?|locking|threads?|pools?|buffers?|allocation
    responses?|requests|support|imports?|exports?|types|interfaces?|inheritance|patterns?|approach
    strategy|models?|data|expir\w+|idempoten\w+|immutable|(?:soft|hard)[- ]delet\w+|regions?
    licen[sc]e|sdk|records|payloads?|urls?|routes?|headers?|logic|compatib\w+|runtime|algorithm
    encoding|compression|docstrings|platforms?
""")
FIGURE = Phrases(
    r"\d[\d,.]*[ -]?(?:(?:second|min|minute|hour|day|week|month|year|attempt)s?|[kmg]b|ms|%)"
)
CONTRAST = Phrases(r"""
    instead|rather than|over(?= \S+$)|in place of|in favou?r of|not(?= \S+$)|(?<=, )(?:not|never|no)
""")

# What takes that away.
TEMPORARY = Phrases(r"""
    real quick|quickly|temporar(?:y|ily)|(?:just )?this (?:once|time|run)
    for (?:a|one) (?:sec|minute)\w*|yet|yesterday|today|tonight|tomorrow|right now|for the moment
    in the meantime|one-off|throwaway|scratch
    to (?:reproduce|repro|debug|check|see|test|try|verify|find|look|inspect|confirm|investigate)
    while (?:i|we|you)(?:'re|'m)? \w+|until (?:i|we|you)|first$|next$|later|for (?:the|this) demo
""")
FOR_NOW = Phrases("for now")
SMALL = Phrases(r"""
    (?:this|that) (?:one |particular )?(?:function|method|line|test|file|loop|variable|case|script
        pr)
    (?:this|that) (?:commit|branch|query|call|block|helper|bug|page|one)|line \d+|typos?
    a (?:set|dict|list|map)|buttons?|colou?rs?|blue|green(?! deploy)|red|gr[ae]y|bold|fonts?|padding
    margins?|icons?|\d+px|heading|title|label|wording|tooltip|placeholder|docstring|comment|variable
    loop|ternary|regex|comprehension|f-string|print|sed|awk|grep|ripgrep|curl|debugger|terminal
    subagents?|commit message|(?:my|your) (?:branch|machine|laptop|answers?|repl(?:y|ies))|lunch
    meeting|break
""")
CHORE = Phrases(r"""
    (?:re-?)?run(?:ning)? (?:it|that|them|(?:\w+ ){0,3}(?:tests?|suite|linter|build|script
        migrations?))(?! against| on | in )
    (?:commit|push|merge|rebase|squash|revert|deploy|ship)(?:t?ing)? (?:it|this|that|them|these|now)
    (?:commit|push)(?:t?ing)? (?:and|the)|open(?:ing)? (?:a|the) (?:pr|pull)|(?:take|have) a look
    look(?:ing)? (?:at|into)|start(?:ing)? (?:with|by|on)|mov(?:e|ing) on|keep going|go ahead$
    restart\w*
    (?:fix|check|read|investigat|debug|clean|updat|delet|remov|finish|continu|review)(?:e
        ing)? (?:the|it|that|this|up|them)
    (?:add|writ)(?:e|ing)? (?:a|an|the|some|more) (?:\w+ )?(?:tests?|comment|note|check|index|guard)
    make sure (?:it|the|that|they)|do (?:it|that|this|the same)|call it a day|wrap up|be careful
    switch(?:ing)? (?:back )?to (?:the )?(?:\S+ branch|main|master|branch)|worry|bother|forget to
    ^rename|use the \w+ tool|^set up|^make sure(?! all| every)|null check
""")
TROUBLE = Phrases(r"""
    crash\w*|fail(?:s|ed|ing)(?! fast| closed| open| loudly| the build)|broken?|breaks|hangs?|throws
    (?:doesn't|don't|isn't|not|never|won't) (?:work|load|start|show|fire|run|finish|return)(?:s|ing)
    doesn't|didn't|isn't|aren't|keeps? \w+ing|wrong|missing|stuck|flaky|slow|bug|weird|empty
    times out|seems?|looks? like|apparently|for some reason|still|currently|at the moment|already
    twice|passed|passing|duplicated|dropped|ignored|corrupted|garbled|truncated|undefined
    but (?:it|i|gets?|returns?)
""")
TASK = Phrases(r"""
    (?:can|could|would) you|let's|go ahead|add|fix|run|write|update|create|make|set|remove|delete
    check|show|install|implement|start|open|commit|push|convert|change|rename|find|look|put|move|get
    do|wire|refactor|scaffold|build|generate|tell|give|use|keep|continue|swap|rip|port|migrate|help
    need
""")
PAST = Phrases(r"was|were|had|did|went|got|took|tried|(?:i|we|it|they|that) \w+[^e]ed|last \w+")
POINTING = Phrases(r"it|that|this|these|those|there|them|me|my|you|your")
# "Use Vue" picks a kind of thing; "use the other file" points at one.
NAMES_ITS_CHOICE = Phrases(
    r"(?:use|using|with|prefer|adopt|(?:switch|move|migrate|back)\w* to|stay on)"
    r"(?! (?:the|an?|my|your|that|this|it|those|these|some|what\w*|\d+)\b) \S+"
)
# How things are, said as background to a request.
BACKGROUND = Phrases(
    r"we(?:'re| are)? (?:use|using|run|running|have)|(?<=\w )(?:uses|runs (?:on|in))"
)
HEDGE = Phrases(r"""
    maybe|perhaps|might|(?<!you )could|would(?! like| rather| prefer)|possibly|probably|wonder\w*
    i guess|not sure|unsure|leaning|tempted|torn|consider\w*|thinking (?:about|of)|think about
    toying|curious|some ?day|eventually(?! consistent)|at some point|one day|down the (?:road|line)|in theory
    hypothetically|suppose|imagine|what if|^if (?:we|i)|^unless|whether|either|undecided|tbd|ideally
    i wish|should(?:'ve| have \w+ed)
    (?:haven't|not|never|hasn't)(?: yet| been)? (?:decided|agreed|settled)|no decision
    (?:to|let's) decide|try(?:ing)?|(?:^|(?<=to )|(?<=s ))(?:experiment with|evaluate|compare|explore|discuss)|talk about
    let's (?:say|see|assume|think)
    (?:we'll|let's|will) decide|ideal world|(?:an|another|one|random) (?:idea|option|thought)|^assuming|^hold (?:off|on)|open question|debating|evaluating
""")
HEARSAY = Phrases(r"""
    ^(?:they|their|he|she|his|her|people|someone|some|most|many|everyone|apparently)|according to
    (?:my|a|our) (?:friend|colleague|coworker|competitor)\S*
    (?:other|another) (?:team|project|company)|(?:last|old|previous) (?:job|company|project|team)
    used to|back (?:then|when|in)|originally|years ago|says?|said|saying|claims?|suggest(?:s|ed)
    recommend(?:s|ed)|mentions?|thinks|wants|i (?:read|heard|saw)|blog|article|tutorial|explain\w*
    remind me|tell me|show me|describe|summari[sz]e|translate|pretend|why (?:we|did)
    (?:as|like) (?:we|you) (?:decided|agreed|know)|for example|an example
""")
# Words that are someone else's, or are only to be written down or explained.
REPORTED = Phrases(r"""
    ^(?:the |their |this )?(?:ticket|docs?|readme|comment|linter|article|tutorial|error|log)s? (?:says?|reads)
    ^according to|^(?:write|draft|add|explain|summari[sz]e|tell|remind)\b.{0,40}? (?:saying|why|that we)
    ^(?!we|i )\w+ (?:wanted|thinks|suggest(?:s|ed))
""")
QUESTION = Phrases(r"""
    what(?:'s)?|why|how(?:'s)?|which|who|where(?:'s)?|when (?:do|did|should|will|is)
    any (?:idea|reason)s?
    (?:should|shall|can|could|would|will|do|does|did|is|are|was|have|has)(?:n't)? (?:we|i|you|there)
    (?:should|would|does|did|is|are|was)(?:n't)? \S+|thoughts
""")

ASKS_ADVICE = Phrases(r"""
    (?:how|what|where|which(?: \w+)?) (?:should|do|would|shall) (?:we|i|you)|should (?:we|i)
    best way|options|thoughts|recommend\w*|suggest\w*|what do you think|approach|design|strategy
    how should
""")

# How a turn relates to the ones before it.
FILLER = Phrases(r"""
    ok(?:ay)?|alright|all right|right(?=,)|so|well(?=,)|hm+|ugh|oh|ah|yeah|yes|yep|sure|fine
    good(?=[,.])|great|nice|cool|perfect|thanks|no(?=\s?[,.!—–-])|nope|nah|wait|stop(?=[,.!])
    hold on|and|also|but|plus|then|now|btw|fyi|please|pls|actually|honestly|anyway|look(?=,)|listen
    again|in that case|on (?:second thoughts?|reflection)|change of plans?
    (?:scratch|forget|scrap) (?:that|both|it)|i(?:'ve)? changed my mind|you know what|one more thing
    for the record|just so you know|agreed(?=,)
    (?:remember|note|important|reminder)(?: that|(?=[:,]))|i think|i say|you're right|fair enough
    final answer|good (?:point|catch)|correction|yikes|yuck|argh|oops|sorry|understood|heads up
    like i said|as i said|to be clear
""")
REVERSAL = Phrases(r"""
    actually|instead(?! of)|after all|on (?:second thoughts?|reflection)|change of (?:plans?|heart)
    changed? my mind
    (?:scratch|forget|scrap|ignore|undo|revert|reverse) (?:that|both|it|what i said)
    i take (?:that|it) back|i was wrong|(?:go|going|switch|switching) back|back to|correction
    make (?:it|that)
    bad idea|(?:was|is) a mistake|(?:that's|is) too \w+|(?:isn't|not) (?:going to )?work\w*|no,? wait|new (?:plan|direction)|won't (?:work|do|scale)|rethink\w*|turns out
""")
WITHDRAWAL = Phrases(r"""
    hold off|never ?mind|nvm
    (?:scratch|forget|scrap|ignore|cancel|undo|revert|park|shelve) (?:that|it|both)
    (?:rip|take|back) (?:it|that) out|(?:forget|ignore) what i said|i take (?:that|it) back
    changed my mind|don't do (?:that|it)|on hold|leave (?:it|things) (?:as|alone|the way)
    (?:let me|i need to|i'll|let's) (?:think|sleep) (?:about|on|it)
    not (?:so )?sure (?:yet|anymore|about (?:that|this|it))|not (?:decided|final)|haven't decided
    undecided|(?:decide|revisit|come back to)(?: \w+)? (?:later|tomorrow|next|after)
    just (?:a thought|an idea|kidding)|thinking (?:out loud|aloud)|don't (?:change|do) anything
    no decision
    on ice|not worth it|(?:pause|wait (?:on|with)|table|drop) (?:that|it)|nothing is (?:settled|decided)|still (?:open|undecided)|(?:talk|check) (?:to|with) [\w ]{1,20} first|let's not$
""")
ASSENT = Phrases(r"""
    yes|yeah|yep|yup|ya|yea|aye|y|100%|of course|please$|sure|agreed?|i agree|approved?|absolutely
    definitely|exactly|deal|sold|\+1|👍|✅
    (?:that |this |it )?(?:all )?(?:sounds|seems) (?:good|great|right|fine|reasonable|sensible
        like a plan)
    (?:that |this )?makes sense|(?:that|this) works|works for me|(?:fine|ok|good) (?:by|with) me
    sgtm|(?:let's |just )?(?:do (?:it|that|this|so)|go (?:ahead|for it)|proceed|make it so|ship it)
    please do
    (?:let's |we'll |i'll )?(?:go with|going with|take|use|do) (?:that|it|this|your \w+
        what you \w+)(?: one| approach| plan)?
    good (?:idea|call|plan|point)|great idea|i like (?:it|that)|love (?:it|that)
    i'm (?:in|convinced|sold|on board)|(?:you've )?convinced me|you're right|fair enough
    i can live with (?:that|it)|why not|that's our \w+|(?:let's )?do your \w+
    make (?:it|that) the \w+|(?:switch|set) it (?:up|over)|go$|let's go$
    (?:i'm )?(?:happy|fine|ok|good) with (?:that|it)|that's (?:fine|the one|the plan|acceptable)
    your call
    (?:do it|let's do it) your way|adopt (?:it|that)|(?:first|then),? yes|let's try (?:it|that)
""")
# These accept a proposal only when little else is said.
NOD = Phrases(
    "ok(?:ay)?|k|fine|alright|all right|good|great|perfect|cool|lgtm|looks good|please|then"
)
REFUSAL = Phrases(r"""
    ^(?:no|nope|nah)|not (?:now|yet|really|sure|convinced|today)|later|maybe
    but (?:not|no|don't|first|let's not)|hold (?:off|on)|leave it|(?:think|sleep) (?:about|on) it
    let me (?:think|check|ask)|i'll (?:think|ask|check)|rather not|don't (?:do|change|bother)
    skip (?:it|that)|another (?:time|day)|in theory|some ?day|backlog
    but first|good to know|anyway
""")

# The assistant's side. The first kind is its own advice; the second merely offers.
ADVICE = Phrases(r"""
    (?:i|we)(?:'d| would)?(?: strongly| still| also)? (?:recommend|suggest|propose|advise(?! against)|favou?r
        prefer|vote for)(?: that)?(?: we| you)?
    i(?:'d| would)(?: probably| just| still)?(?= (?!need|advise|like|have|expect|guess|say|be|love)\w)
    i(?:'d)? lean(?: towards?)?
    (?:my |the )?(?:recommendation|suggestion|proposal|pick|vote|advice
        preference)(?: here)?(?: is| would be|:)(?: to)?
    (?:the|a) (?:\w+ )?(?:best|better|right|\w+est|\w+ier|cleaner|safer|simpler|usual|standard
        proper|durable|robust) (?:[\w-]+ )?(?:approach|option|choice|way|fix|solution|design|fit
        route)(?: here)? (?:is|would be)(?: to)?
    (?:i think )?(?:we|you) should|how about|what about
    (?=(?:is|would be|seems) (?:the|a|your) (?:best|better|right|safer|good) (?:fit|choice|option
        bet))\w+
    (?:is )?what i(?:'d| would) (?:use|pick|choose|recommend)|\(recommended\)
    ^(?:use|go with|stick with|keep|consider|proposal:)(?= )|my (?:vote|call)(?: goes to|,)|it's worth|this calls for|(?:you'd|you would) be better off(?: with)?|you'll want|it makes sense to|best practice is(?: to)?|(?=(?:suits|fits) )\w+|(?:the|a) [\w-]+(?: [\w-]+)? (?:choice|fix|approach|pick|answer|alternative) is(?: to)?|(?:simplest|best|easiest|cleanest) is(?: to)?
""")
OFFER = Phrases(r"""
    (?:shall|should|can) (?:i|we)|(?:do you )?want (?:me )?to|would you like (?:me )?to
    ok (?:to|if i)|(?:we|i|you) (?:could|can)|let's|one option is(?: to)?
    (?:my|the) plan(?: is|:)(?: to)?|i plan to
    i(?:'ll| will|'m going to)(?= (?:use|go with|switch|adopt|store|standardi[sz]e))
    ^should(?= \w)
""")
PROSPECT = Phrases(r"""
    would|could|(?:simplest|best|better|easiest|cleanest) (?:is|to)|fits?|(?:is|are) (?:plenty|enough)
""")
RECORDED = Phrases(r"""
    ^(?:so,? )?we(?:'ve| have)? (?:decided|agreed|settled)(?= on| to| that| against)
    ^(?:final )?(?:decision|decided)(?=:)|^we(?:'re| are|'ll| will) go(?:ing)? with
""")
# A yes that asks for action, and so can settle the user's own idea.
GO_AHEAD = Phrases(r"(?:do|go with|use) (?:it|that|this)|go (?:ahead|for it)|let's go|make it so")
FLOATS_AN_IDEA = Phrases(r"""
    what if we|(?:should|shall|could|can) we|(?:how|what) about|i'm thinking(?: of| about)?|maybe(?: we)?
    i'm (?:leaning towards?|considering)|would it make sense to
""")
