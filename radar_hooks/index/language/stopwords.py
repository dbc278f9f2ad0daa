"""Words that say nothing about a subject, spelled as `spelling.fold_word` leaves them."""

from radar_hooks.core.small_talk import (
    AROUND_FAREWELLS,
    FAREWELLS,
    GO_AHEAD,
    GREETINGS,
    PLEASE,
    PRAISE,
    THANKS,
)

ENGLISH = frozenset(
    """
    a about above after again against all also am an and any are aren as at be because been before
    being below between both but by can cannot could couldn did didn do does doesn doing don down
    during each few for from further had hadn has hasn have haven having he her here hers him his
    how i if in into is isn it its itself just ll me more most my no nor not now of off on once only
    or other our ours out over own re same shall she should shouldn so some such than that the their
    theirs them then there these they this those through to too under until up us ve very was wasn
    we were weren what when where which while who whom whose why will with won would wouldn you your
    yours
    """.split()
)
GERMAN = frozenset(
    """
    aber alle allem allen aller alles als also am an andere anderen anderer anderes auch auf aus bei
    beim bin bis bist da dabei dafuer damit dann daran darauf das dass davon dazu dein deine dem den
    denen denn der deren des dessen dich die dies diese diesem diesen dieser dieses dir doch dort du
    durch ein eine einem einen einer eines einige er es etwas euch euer fuer gegen gewesen gibt hab
    habe haben hast hat hatte hatten hier ich ihm ihn ihnen ihr ihre ihrem ihren ihrer im in ins ist
    jede jedem jeden jeder jedes jetzt kann kannst kein keine keinen koennen koennte konnte man mein
    meine meinem meinen meiner mich mir mit muss muessen nach nicht nichts noch nun nur ob oder ohne
    schon sehr sein seine seinem seinen seiner sich sie sind so soll sollen sollte sondern sowie
    ueber um und uns unser unsere unserem unseren unserer unter viel viele vom von vor waehrend wann
    war waere waren warum was weil welche welchem welchen welcher welches wem wen wenn wer werde
    werden wessen wie wieder wieso will wir wird wo wofuer woher wohin womit worden wurde wurden
    wuerde wuerden zu zum zur zwischen
    """.split()
)
RUSSIAN = frozenset(
    """
    без бы был была были было быть вам вас во вот все всех вы где да для до его ее ей если есть еще
    же за зачем здесь из или им их как какая какие каким какое какой каком когда кто куда ли мне
    меня мой мы на над нам нас наш наша наши не нет ни но ну об он она они оно от по под после
    почему при про сколько со так там тебя то тоже только тут ты уже чем через что чтобы эта эти это
    этого этой этом этот эту
    """.split()
)
FUNCTION_WORDS = ENGLISH | GERMAN | RUSSIAN

# How people steer an agent. These can be searched for, but they never make the hook speak.
CHAT_WORDS = frozenset(
    """
    actually ahead anything anyway carry done everything exactly going got help keep know let lets
    like look looks makes maybe need next nope really remind right sense something sorry sounds sure
    tell think try wait want wondering

    alles eigentlich einfach einmal fahre fort fortfahren ganz genau gerne gern helfen hilf kurz
    klingt lass los mach mache machen mal moechte nee nein nochmal richtig sag schau vielen
    vielleicht weiss weisst

    давай дальше ладно можешь можно нужно отлично пожалуйста помоги привет продолжай продолжи скажи
    спасибо хорошо
    好 好的 继续 繼續 谢谢 謝謝 可以 你好 はい 続け 네 응 계속 좋아 감사
    """.split()
).union(GREETINGS, PLEASE, THANKS, PRAISE, GO_AHEAD)

# A prompt is a chore if it has one of these, and otherwise only steering and routine words.
CHORE_WORDS = frozenset(
    """
    amend branch carry checkout commit commits committed committing continue main master merge
    merged pr proceed pull push pushed rebase ship stage stash thank thanks thx undo

    committe committen commite commiten danke einchecken fortfahren gepusht mergen pullen pushe
    pushen rebasen rueckgaengig weiter weitermachen
    """.split()
)
ROUTINE_WORDS = frozenset(
    """
    afterwards back change changes check create current draft far file files first fixes get git
    issue last latest make new one open origin remote request run see switch test tests thus work

    aenderung aenderungen aktuellen anschliessend danach datei dateien erstell erstelle erstellen
    neue neuen oeffne stand wechsel wechsle zurueck
    """.split()
).union(FAREWELLS, AROUND_FAREWELLS)
# With one of these, a prompt that names no subject still asks about the previous one.
POINTING_WORDS = frozenset(
    """
    again how it same that them this those why
    das dem dies es nochmal warum wie wieder wieso
    """.split()
)
