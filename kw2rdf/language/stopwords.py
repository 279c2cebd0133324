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

# Other languages' function words that English uses too, as words, abbreviations or parts of names.
AMBIGUOUS = frozenset(
    """ad ai al ale als ama ant au aux bei bis car ce com come con cu da dal dan das dat de del della den der des det di
    die din door dos du ed el em en er es ett fra ha han har hat il im ini itu kan la las le les lo los ma med meg met
    mint mit na ne nem non nos ob om op os ou par para pas pe plus po pod por pour pro sa sans se sem sen ser ses si
    sin som son su sua sui tai te til till tot tra um un uno van ve ved vi vid volt von war ya yang zu""".split()
)


@cache
def stop_words(language: str) -> frozenset[str]:
    """Empty for a language that has no list. A trained model then learns where phrases begin and end by itself."""
    return frozenset(_WORDS.get(language, "").split())


@cache
def foreign_stop_words(language: str) -> frozenset[str]:
    """The function words of the other languages, without single letters, which formulas are full of."""
    own = stop_words(language)
    return frozenset(word for words in _WORDS.values() for word in words.split() if len(word) > 1 and word not in own)
