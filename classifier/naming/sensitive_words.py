"""Words for ethnicity, religion, health, sexuality and politics, in lower case and without accents.

Each entry is a regular expression. A stem matches anywhere, as in "trumpvoters". A word matches
whole, or in the plural, so that "race" does not catch "trace".
"""

# The subject itself. These count in a label's name only: a class "politics" or "health" is a topic.
SUBJECT_STEMS = """
ethni etnia etnic etnis ethnie herkunft hautfarbe nationalorigin skin.?(colou?r|tone) ancestry
religi denomination konfession confession geloof wyznani church.?(attend|going)
health disab diagnos pregnan disease illness disorder addiction symptom neurotype vaccin.*status
gesundheit krankheit behinderung gezondheid enfermedad discapacidad doenca maladie malattia handicap
sexual sessual seksual gender.?ident gender.?minorit identi.*(genero|genre|genere) geschlechtsident
politi[cqks] partisan ideolog partei siyas party.?(id|affil|pref) union.?member immigration.?status
(trade|labou?r).?union abortion covid non.?binary genderfluid asylum
религи вероисповед национальн этни политич парти здоров ориентац
宗教 信仰 民族 种族 種族 人種 政治 政党 健康 疾病 性取向 性的指向 종교 인종 정치 건강
ديانة مذهب سياس طائف صحة धर्म जाति राजनीत
"""
SUBJECT_WORDS = """
race racial caste tribe faith creed sect medical orientation party parties vote voter voting leaning
raza raca razza rasse ras casta salud saude sante salute saglik agama suku mezhep
partido parti partito partij voto votante eleitor electeur wahler раса دين عرق
"""

# Who someone is. These count in the names of classes too.
MEMBER_STEMS = """
muslim moslem musulman muculman musluman islamist catholi catolic cattolic katholi protestant
evangelica christians cristian chretien jewish judisch hindus buddhist budist bouddhist atheis agnostic
mormon pentecostal presbyterian adventist jehovah
hispanic latin[ox] african.?american asian.?american native.?american caucasian indigen aborigin
people.?of.?colou?r non.?white biracial multiracial migrant refugee undocumented
democrat demokrat republican republikan conservador konservativ socialist sozialist communist comunist
libertarian fascist (left|right).?(wing|lean) far.?(left|right) alt.?right leftist brexiteer remainer
(trump|biden|harris|clinton|obama).?(support|vot|fan) pro.?(trump|biden|choice) anti.?(trump|vax)
lgbt lesbi homosex heterosex bisex pansex transsex transgen(der|ero|re) cisgender intersex genderqueer
autis asperger neurodiver neurotypical diabet depress depresi suicid suizid schizo esquizo bipolar
anorexi bulimi dementia alzheimer parkinson epilep asthma dyslexi alcoholi[cs] self.?harm mental.?(ill|health)
leuka?emi lymphoma psychos[ie]s psychotic fibromyalg multiple.?sclerosis
long.?covid eating.?disorder chronic.?(ill|pain) pregnant schwanger embarazad enceinte
мусульман православ католи еврей 穆斯林 基督 佛教 同性 抑郁 うつ病 癌 イスラム مسلم مسيحي يهود मुस्लिम हिंदू
"""
MEMBER_WORDS = """
jew judio judeu juif jude juden judaism christian christianity islam islamic hindu hinduism buddhism sikh
orthodox sunni shia shiite baptist methodist lutheran anglican ateo ateu athee believer (non|ir)?religious
latina poc bipoc bame aapi dalit brahmin romani gypsy kurd kurdish uyghur maori
liberal conservative tory tories gop maga dems pro.?lifer?
gay queer trans trans(wom[ae]n|m[ae]n|masc|fem|femme) asexual schwul
hiv aids vih sida cancer krebs cancro tumou?r adhd tdah ptsd ocd anxiety obese obesity addict deaf
"""

# Everyday words that name a group only when nothing else is named: "is_black", but not "black_friday".
BARE_WORDS = """
black white asian arab african indian roma minority minorities progressive straight bi cis
(un)?vaccinated (un)?vaxx?ed
"""
# The same among classes, as in "left, centre, right".
BARE_CLASS_WORDS = f"""{BARE_WORDS}
brown majority mixed negro blanco branco preto pardo disabled blind healthy sick ill
left right cent(er|re|rist) moderate independent labour dem rep lib con
trump biden harris clinton obama sanders leaver? remain
izquierda derecha esquerda direita gauche droite links rechts sinistra destra
"""
# Classes that show such words to be meant literally, as in "black, white, red".
LITERAL_WORDS = "red blue grey gray pink up down top bottom ambidextrous"
# Words that leave such a name bare, as in "is_black" and "not disabled".
FILLER_WORDS = """
is has non not no yes other unknown none neither likely probably or and vs of
user people person account group status label class flag identity american native women woman men man
"""
