"""Function words, which neither begin nor end a keyword and which show what language a text is in.

Published lists such as stopwords-iso hold nouns too: a tenth of ACM's keywords begin or end with one of its words.
"""

from functools import cache

_WORDS = {
    "en": """a about above across after again against al albeit all almost along already also although always am
        among amongst an and another any are around as at be because been before behind being below beside besides
        between beyond both but by can can't cannot cf could despite did do does doesn't doing don't due during e.g
        each eg either else enough especially et etc even ever every for from further furthermore had has have having
        he hence her here hers him his how however i i.e ie if in indeed instead into is isn't it it's its itself
        just less let many may me might more moreover most much must my namely neither nevertheless no nor not
        now of often on once only onto or other others otherwise our ours ourselves over per quite rather
        respectively same several shall she should since so some such than that the their theirs them themselves then
        there thereby therefore these they this those though through throughout thus to too toward towards under
        unless unlike until upon us using versus very via vs was we were what when whenever where whereas whereby
        whether which while who whom whose why will with within without would yet you your""",
    "ca": "a al als amb aquest com d de del dels el els en entre es és i l la les no o per que què sobre un una",
    "cs": "a ale do jak jako je jeho jejich jsou k která které který na nebo o od po pro při s se tento u v ve z za že",
    "da": "af at blev de den denne der det eller en er et for fra har i ikke kan med mellem og om på som til ved vi",
    "de": """aber als am an auch auf aus bei beim bis dabei dafür daher damit das dass dem den denn der deren des dessen
        die diese diesem diesen dieser dieses durch ein eine einem einen einer eines es für gegen hat haben ihr ihre
        ihren ihrer im in ist jedoch kann können mit nach nicht noch nur ob oder ohne sehr sich sie sind sondern sowie
        über um und unser unsere unter vom von vor war welche wenn werden wie wir wird wurde wurden zu zum zur
        zwischen""",
    "es": """a al como con cual cuando de del desde e el ella en entre es esta estas este estos fue ha hacia han la las
        lo los más mediante muy no o para pero por que se según ser sin sobre son su sus también un una uno unos y""",
    "fi": "ei että ja joka jossa jotka kanssa kuin kun mukaan mutta myös oli on ovat se sekä sen tai tämä tämän tässä",
    "fr": """à a au aux avec ce ces cet cette chez comme dans de des dont du elle en entre est et été être il ils la le
        les leur leurs mais ne nous on ont ou où par pas plus pour que qui sa sans se ses son sont sur un une vers""",
    "hu": "a alapján az azt csak de egy és ez ezek hogy is között meg mint nem szerint vagy valamint van volt",
    "id": "adalah akan atau dalam dan dapat dari dengan di ini itu juga ke oleh pada sebagai terhadap tidak untuk yang",
    "it": """a ad agli ai al alla alle anche che come con da dal dalla degli dei del della delle dello di e è ed gli i
        il in la le lo ma nei nel nella nelle non o per più questa questo si sono su sui sul sulla tra un una uno""",
    "nl": """aan als bij dat de deze die dit door een en er heeft het in is kan maar met naar niet of om onder ook op
        over te tot tussen uit van voor wij worden wordt zijn""",
    "no": "å at av ble de den denne det eller en er et for fra har i ikke kan med mellom og om på som til ved vi",
    "pl": "a dla do i jak jako jest lub na nie o od oraz po pod przez przy są się tego to tym w we z za ze że",
    "pt": """a à ao aos as até com como da das de do dos e é em entre esta este foi foram mais mas na não nas no nos o
        os ou para pela pelo por que são se sem ser seu sobre sua também um uma""",
    "ro": "a acest această al ale cu că care ce de din este fost în între la mai nu o pe pentru prin sau se sunt și un",
    "ru": "а без был в во для до его же за и из или их к как между мы на не но о об от по под при с со также что это",
    "sv": "är att av de den denna det eller en ett för från har i inte kan med mellan och om på som till vi vid",
    "tr": "ama ancak arasında bir bu çok da daha de en gibi göre her için ile ise kadar olan olarak üzerine ve veya ya",
}

# Added since the first models were saved, which go on without them.
_LATER_WORDS = {
    "de": """ab alle allem allen aller allerdings alles also andere anderem anderen anderer anderes anhand ans aufgrund
        außer außerdem beide beiden bereits besonders bevor bezüglich bisher bspw bzw ca da dadurch dagegen damals
        daneben dann daran darauf daraus darf darin darum darunter darüber davon dazu daß denen dennoch deshalb desto
        dich dies dir doch dort du dürfen eben ebenfalls ebenso einige einigen einiger entweder er erst etc etwa etwas
        euch gegenüber geworden ggf gibt habe hatte hatten hier hierbei hierfür hierzu hin hinaus hinsichtlich hinter
        hätte ich ihm ihn ihnen ihrem ihres immer indem innerhalb ins insbesondere je jede jedem jeden jeder jedes jene
        jenen jener jeweils kein keine keinem keinen keiner konnte konnten könnte könnten lassen lässt man manche mehr
        mehrere mehreren meist mich mir mittels muss musste muß müssen neben nichts nie nun obwohl oft per schon sei
        seien sein seine seinem seinen seiner seines seit selbst so sogar solche solchem solchen solcher soll sollen
        sollte sollten somit sowohl statt trotz uns unserem unseren unserer unseres usw versus vgl via viel viele vielen
        vieler vs wann waren warum was weder wegen weil weitere weiteren welchem welchen welcher welches wer wieder will
        wo wobei wodurch wollen worden während wäre wären würde würden zudem zunächst zwar""",
    "es": """acerca además ahora algo alguna algunas alguno algunos algún allí ambas ambos ante antes aquel aquella
        aquellas aquello aquellos aquí asimismo así aun aunque aún cada casi contra cuales cualquier cuanto cuya cuyas
        cuyo cuyos cuál cuáles cómo debe deben dentro después dicha dichas dicho dichos donde durante dónde ellas ello
        ellos era eran esa esas ese eso esos estaba estaban estar esto está están etc fueron haber había habían hasta
        hay hemos le les luego me menos mi mientras mis misma mismas mismo mismos mucha muchas mucho muchos ni ninguna
        ningún nos nosotros nuestra nuestras nuestro nuestros otra otras otro otros podría podrían porque puede pueden
        pues quien quienes qué sea sean será serán si sido siendo sino solo sí sólo tal tales tan tanto tiene tienen
        toda todas todo todos tras través u unas versus vs ya él ésta éstas éste éstos""",
    "fr": """afin ai aient ainsi ait alors après aucun aucune auprès auquel aura auraient aurait aussi autant
        autour autre autres auxquelles auxquels avaient avait avant avoir avons ayant beaucoup car ceci cela celle
        celles celui cependant certaine certaines certains ceux chacun chacune chaque ci comment contre depuis
        desquelles desquels doit doivent donc duquel durant dès déjà elles encore enfin ensuite envers etc eu eux furent
        fut ici je jusqu jusque laquelle lequel lesquelles lesquels lors lorsqu lorsque lui là malgré me moins mon même
        mêmes ni nos notamment notre néanmoins parce parfois parmi pendant peu peut peuvent plusieurs plutôt pourquoi
        pourraient pourrait pourtant puis puisqu puisque quand quant quel quelle quelles quelque quelques quels quoi
        selon sera seraient serait seront si soient soit sommes sous souvent surtout tandis tant tel telle telles tels
        toujours tous tout toute toutefois toutes trop très versus via voire vous vs y également étaient était étant""",
    "it": """abbiamo alcune alcuni allo allora altra altre altri altro ancora attraverso avere chi ci ciascun ciò coi
        col contro così cui dagli dai dalle dallo dopo dove durante era erano essa esse essere essi esso fino fra ha
        hanno infatti infine inoltre invece loro mediante meno mentre molte molti molto ne negli nello noi nonché nostra
        nostro né ogni oltre oppure perché però poi poiché possono presso può qual quale quali quando quanto quei quel
        quella quelle quelli quello queste questi quindi sarà se sempre senza sia solo soprattutto sotto sua sue sugli
        sulle sullo suo suoi tale tali tramite tutta tuttavia tutte tutti tutto vengono verso viene""",
    "nl": """aldus alle alleen ben binnen daar daarbij daarnaast daarom daarvan dan dus echter elk elke geen had hadden
        hebben hem hen hier hierbij hij hoe hun haar ik je kon kunnen meer men moet moeten na nog nu omdat ons onze per
        rond sinds steeds tegen ten ter terwijl tijdens toch toe vaak vanaf vanuit veel via volgens vooral waar waarbij
        waarin waarom wanneer waren was wat we wel welk welke werd werden wie zal ze zich zij zo zoals zonder zou zowel
        zullen""",
    "ne": "अनि एक का कि की को छ छन् तथा तर पनि भएको मा यस यो र लागि लाई ले वा हो",
    "pt": """acerca ainda além algumas alguns ante antes apenas após aquela aquele assim através cada contra cuja cujo
        depois desde dessa desse desta deste durante ela elas ele eles embora enquanto então era eram essa essas esse
        esses estas estes está estão há isso isto já lhe mediante menos mesma mesmo muito muitos nem nessa nesse nesta
        neste nossa nosso num numa onde outra outras outro outros pelas pelos perante pode podem pois porque portanto
        porém quais qual quando quanto quem seja sendo será seus sido sob suas só tais tal tanto tem ter toda todas todo
        todos têm umas uns às""",
    "sr": """а али без да до за и из или између је као ка код која које који на не о од по при са се су у што ће
        a ali bez da do za i iz ili između je kao ka kod koja koje koji na ne o od po pri sa se su u što će""",
    "ta": "அது அந்த அல்லது ஆகிய ஆனால் இது இந்த உள்ள என என்ற என்று ஒரு போன்ற மற்றும் மேலும்",
    "yi": "אויף און אין איז דאס די דעם דער זיך מיט ניט פאר פון צו וואס",
}
_LINKS = {
    "ca": "d de del dels l la",
    "de": "der des",
    "en": "of",
    "es": "de del la las los",
    "fr": "d de des du l la",
    "it": "d dei degli del dell della delle dello di",
    "nl": "de het van",
    "pt": "da das de do dos",
    "ro": "al ale de",
}
_WHOLE_LISTS = {"en", *_LATER_WORDS}
_LONGEST_BORROWED = 3


@cache
def first_stop_words(language: str) -> frozenset[str]:
    """Those of the models of format 1. Empty for a language that had no list."""
    return frozenset(_WORDS.get(language, "").split())


@cache
def stop_words(language: str) -> frozenset[str]:
    """A language whose own list is short also borrows the shortest of its common words, which are seldom nouns."""
    if language in _WHOLE_LISTS:
        return first_stop_words(language).union(_LATER_WORDS.get(language, "").casefold().split())
    return first_stop_words(language).union(word for word in common_words(language) if len(word) <= _LONGEST_BORROWED)


def linking_words(language: str) -> set[str]:
    return set(_LINKS.get(language, "").split())


@cache
def common_words(language: str) -> frozenset[str]:
    """The list of stopwords-iso: function words, and the commonest verbs, adverbs and nouns."""
    from stopwordsiso import stopwords

    return frozenset(map(str.casefold, stopwords(language)))


@cache
def foreign_stop_words(language: str) -> frozenset[str]:
    """The function words of the other languages."""
    return frozenset(" ".join(_WORDS.values()).split()) - stop_words(language)
