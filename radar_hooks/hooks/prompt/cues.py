"""The wordings by which people correct an agent, state a rule or take a decision.

A cue is a row of words within one clause. `^` is the clause's start and `$` its end, `a/b` is
either word, and `...` skips a few words. Apostrophes are left out, and umlauts are ae, oe and ue.
"""

# "Remember this", however it is put.
REQUESTS = """
    ^ remember/merken/merke $
    ^ remember this/that/for/to/it
    ^ remember the following
    ^ memorize/memorise
    ^ always remember
    to memorize/memorise
    you to remember
    ^ lets remember
    ^ keep/bear ... in mind
    ^ make/take a note
    ^ take note
    ^ note/write/jot this/that/it down
    ^ note this/that $
    ^ note for later/next/future
    ^ save/store/keep/record this/that/it for later/next/future
    ^ save/store/put/add/write/record this/that/it ... memory/vault/notes $
    ^ dont/never forget this/that
    ^ do not forget this/that
    ^ for the record/future $
    ^ for future reference
    ^ merk/merke/merks dir
    ^ zum merken
    solltest/musst du dir ... merken
    ^ notier/notiere dir/das/dies/es
    ^ schreib/schreibe dir/das/dies/es ... auf $
    ^ halt/halte ... fest $
    ^ das/dies ... festhalten/notieren/merken/aufschreiben $
    ^ denk/denke ... dran/daran
    ^ behalt/behalte ... hinterkopf/kopf/gedaechtnis
    ^ vergiss das/es nicht/nie
    ^ vergiss nicht/nie $
    ^ nicht vergessen
    ^ speicher/speichere dir
    ^ speicher/speichere/schreib/schreibe/leg/lege/pack ... im/ins/den/die vault/gedaechtnis/notizen
    ^ mach/mache ... eine/ne notiz
    ^ fuers protokoll
    ^ fuer die zukunft $
"""

# These are requests though they end in a question mark.
POLITE_REQUESTS = """
    ^ can/could/would/will you ... remember/memorize/memorise this/it
    ^ can/could/would/will you ... remember that $
    ^ can/could/would/will you ... remember ... for next/later/future
    ^ can/could/would/will you ... note/write/jot this/that/it down
    ^ can/could/would/will you ... make a note
    ^ can/could/would/will you ... keep ... in mind
    ^ kannst/koenntest/wuerdest du dir/das/dies ... merken/notieren/festhalten/aufschreiben
"""

# Each of these is enough by itself.
SURE = """
    ^ never/always
    ^ nie/niemals
    you/we should/must/shall/will/can never/always/only
    you/we should/must not
    you/we shouldnt/mustnt
    should/must always/never
    dont/not ever
    never again
    from now/here on
    going/moving forward
    ^ in future
    ^ in the future
    next time you
    every/each time you
    whenever you
    as a rule
    ^ rule/convention/policy/decision/regel/konvention/entscheidung/beschluss/grundsatz $
    our/the rule/convention/policy is
    i/ive told you
    i already/just said/told
    how many times
    you keep/always/forgot/ignored/broke
    youre/you ... supposed to
    you should/shouldve have
    ^ stop/quit using/doing/adding/making/running/editing/creating/writing/changing/asking/trying
    ^ dont use/edit/touch/run/put/hardcode/leave
    ^ do not use/edit/touch/run/put/hardcode/leave
    ^ we dont/never/always/only use/do/want/commit/push/support/allow/deploy/edit
    ^ we do not use/do/want/support/allow
    i/we prefer
    i/we dont want/like
    we/i/weve/ive decided/agreed/settled
    we/i have decided/agreed/settled
    lets/well/were go/going/stick/sticking with
    ^ go/stick with
    you to always/never
    ^ when you open/write/add/create/commit/push
    made up my/our mind/minds
    youre/you ... the wrong
    thats not how
    i/we/id/wed/would rather
    id/wed/would prefer
    lean/leaning towards/toward
    its/is better/best/safer not/to
    should/must not ... ever
    ensure/sure ... never
    ^ dont forget to
    known/accepted trade-off/tradeoff/limitation
    i like/choose/pick option/approach
    we/i always/never want/use
    we no longer
    no longer use
    ^ we should/need/must ... always/never
    ^ make sure ... always/never
    is/are our convention/policy/standard/rule
    ^ youre editing/changing/modifying/touching
    that/this is not how
    ^ youre ... in/on/into
    ^ you are ... in/on/into
    ^ you did/edited/modified/changed/made/ran/put/wrote/committed/pushed ... in/on/into/to
    should/must not/never contain/include/mention/have/be
    ^ dont ... mention/commit/push/include
    ^ do not ... mention/commit/push/include
    to always/never use/run/create/edit/commit/push/ask/check/do
    ^ next time run/use/ask/check/test/do/dont/tell/write/make
    ^ stop/quit apologizing/apologising/guessing/assuming/putting/committing/pushing/mocking
    you did/done it/that/this again
    ^ every/each ... must use/check/include
    ^ avoid using/adding/writing
    ^ prefer
    i hate/dislike
    lets/well/were settle/standardize/standardise on
    ^ option/variant/plan ... it is $
    in this repo/project/codebase we
    we ... in this repo/codebase $
    nie wieder
    ab jetzt/sofort/heute
    von jetzt/nun an
    in zukunft
    kuenftig/zukuenftig
    naechstes/naechsten/naechste mal
    ^ immer erst/zuerst/vorher/mit/nur
    ^ immer ... verwenden/benutzen/nutzen/nehmen/testen/schreiben/sichern $
    ^ mach/nimm/nutz/nutze/benutz/benutze/verwende ... immer/nie/niemals/grundsaetzlich
    ^ schreib/schreibe/fass/lass/pushe/committe/teste ... immer/nie/niemals/grundsaetzlich
    du sollst/darfst/musst/solltest ... nie/niemals/immer/nicht/kein/keine
    wir nutzen/benutzen/verwenden/nehmen/machen/schreiben ... immer/nie/nur/kein/keine/nicht
    hab/habe ... dir ... gesagt
    wie oft ... noch/sagen
    ^ hoer auf
    wir/ich haben/habe/hab ... entschieden/beschlossen/geeinigt
    wir bleiben bei/beim
    ich bevorzuge/tendiere
    mir ist/waere ... lieber
    wir nehmen/setzen ... option/variante/auf
    ich will/moechte ... kein/keine/keinen/nie/immer
    bei uns gilt
    du ... falschen/falsche
    ^ du bist/arbeitest/editierst/aenderst ... im/in/auf
    so ... wir/man ... nicht
    wollen/nutzen/benutzen/verwenden/machen wir ... nie/niemals/immer/nicht/kein/keine
    soll/sollen/darf/duerfen/muss/muessen ... nie/niemals/immer/kein/keine
    ^ frag/frage/pruef/pruefe/erklaer/antworte/achte ... immer/nie/niemals/grundsaetzlich
    ^ vermeide/vermeid
    auf keinen fall
    ^ kein/keine/keinen ... ohne rueckfrage/nachfrage/absprache/review/tests
    ^ jeder/jede/jedes ... muss ... pruefen/enthalten/benutzen/verwenden
    du vergisst/ignorierst
    du haettest ... sollen/duerfen/muessen
    du hast schon wieder
    ich mag/will/moechte/haette lieber/keine
    ich hasse
    mir sind/waeren ... lieber
    lass/lasst uns ... nehmen/verwenden/benutzen $
    es bleibt bei/beim
    machen/nehmen wir variante/option
    einigen wir uns
    wir gehen mit
    wir unterstuetzen/erlauben nur/kein/keine
    ^ achte/achtet darauf/drauf
    ^ wenn du ... aufmachst/anlegst/schreibst/committest/pushst
    ^ lass keine/kein/keinen
    unsere regel/konvention ist/lautet
    grundsaetzlich ... schreiben/verwenden/benutzen/nutzen/nehmen/testen $
"""

# Two of these are enough.
HINTS = """
    ^ no/nope/nah/nein/nee/noe/stop/stopp/wait/wrong/falsch $
    ^ dont
    ^ do not
    ^ not/nicht
    ^ use/nimm/nutze/benutze/verwende
    ^ we use
    ^ wir nutzen/benutzen/verwenden/nehmen
    were keeping/staying
    bei uns
    ^ actually
    ^ no/nein i/we/it/you/ich/wir/das/du
    instead/statt/anstatt/stattdessen/sondern
    rather than
    should/shouldnt/soll/sollen/sollte
    we dont/want
    you didnt/just/did/used/put/made
    du hast
    schon wieder
    wrong/incorrect/falsch/opposite
    by hand
    von hand
    because/weil/since
    given that/the
    i think/feel
    ich finde/denke
    better/simpler/nicer/besser/einfacher
"""

# "Never mind" is no rule, and what holds for the moment is not worth a note.
AGAINST = """
    never mind/ends/finishes/stops/returns/seen/heard/happened/works/worked
    ^ always the same
    always fails/crashes/returns
    nie/niemals gesehen/gehoert
    for now/today
    this time/once
    yet $
    ^ youre/you ... right/correct/welcome/free/allowed
    immer noch
    dont know/understand/see/worry
    hate/hasse to/es
    ^ always/never $
    erstmal/vorerst/diesmal
"""
