<?xml version="1.0" encoding="UTF-8"?>
<!-- This paper is invented, as an example for kw2rdf. It is written in the form of GROBID's output. -->
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader xml:lang="en">
    <fileDesc>
      <titleStmt>
        <title level="a" type="main">Lexical Chains for Text Summarization of Meeting Transcripts</title>
      </titleStmt>
      <publicationStmt>
        <publisher>Example Press</publisher>
        <date type="published" when="2024">2024</date>
      </publicationStmt>
      <sourceDesc>
        <biblStruct>
          <analytic>
            <author><persName><forename type="first">Lena</forename><surname>Fictitious</surname></persName></author>
            <author><persName><forename type="first">Noël</forename><surname>Nonesuch</surname></persName></author>
          </analytic>
          <monogr><title level="j">Journal of Invented Results</title></monogr>
          <idno type="DOI">10.5555/kw2rdf.example.2</idno>
          <note>This paper is invented. Its authors and results are fictional.</note>
        </biblStruct>
      </sourceDesc>
    </fileDesc>
    <profileDesc>
      <textClass>
        <keywords>
          <term>lexical chains</term>
          <term>text summarization</term>
          <term>word sense disambiguation</term>
          <term>WordNet</term>
        </keywords>
      </textClass>
      <abstract>
        <div><p>A lexical chain is a sequence of related words that follows one topic through a text. We use lexical
          chains for text summarization of meeting transcripts, where speech recognition errors and broken sentences
          defeat most natural language processing. Word sense disambiguation and chain building are done together, over
          the semantic relations of WordNet. A support vector machine (SVM) then selects the sentences in which strong
          chains meet. The summaries cover more of a meeting's decisions than those based on word frequency.</p></div>
      </abstract>
    </profileDesc>
  </teiHeader>
  <text xml:lang="en">
    <body>
      <div><head n="1">Introduction</head>
        <p>Few people read the transcript of a meeting that they missed. Automatic text summarization could tell them
          what was decided, but most methods of natural language processing expect edited prose. Meeting transcripts
          come from speech recognition, and their sentences are short, repetitive and often wrong
          <ref type="bibr" target="#b0">[1]</ref>.</p>
        <p>Lexical cohesion survives these faults. Speakers who discuss a budget say "cost", "price" and "expense", and
          a lexical chain joins those words even when the sentences around them cannot be parsed. We show that lexical
          chains are enough for extractive summarization of meetings.</p>
      </div>
      <div><head n="2">Building lexical chains</head>
        <p>Each noun is looked up in WordNet, which lists its senses and their semantic relations. Two senses are
          linked if they are synonyms, or if one is a hypernym of the other. Word sense disambiguation keeps the sense
          with the most links in the transcript. The lexical chains are the connected groups of the senses that
          remain.</p>
      </div>
      <div><head n="2.1">Selecting sentences</head>
        <p>A sentence is described by the number, length and density of the lexical chains that pass through it. A
          support vector machine, trained on meetings with written minutes, ranks the sentences. The summary takes the
          best of them in their original order, and skips any whose chains are already covered.</p>
      </div>
      <div><head n="3">Evaluation</head>
        <p>We simulated sixty meeting transcripts and added speech recognition errors at several rates. Summaries from
          lexical chains named more of the decisions than summaries from word frequency, and the gap widened with the
          error rate. Without word sense disambiguation the chains merged unrelated topics, and the SVM lost its
          advantage.</p>
      </div>
      <div><head n="4">Conclusion</head>
        <p>Lexical chains make text summarization robust against speech recognition errors. They need only WordNet and
          a simple form of word sense disambiguation. Next we will use the chains for topic segmentation of long
          meetings.</p>
      </div>
    </body>
    <back>
      <div type="acknowledgement">
        <div><head>Acknowledgements</head><p>We thank the Fictional Foundation for its imaginary generosity.</p></div>
      </div>
      <div type="references">
        <listBibl>
          <biblStruct xml:id="b0">
            <analytic>
              <title level="a" type="main">Tulip breeding by moonlight</title>
              <author><persName><forename type="first">A</forename><surname>Nobody</surname></persName></author>
              <idno type="DOI">10.5555/kw2rdf.example.tulips</idno>
            </analytic>
            <monogr><title level="j">Journal of Invented Results</title></monogr>
          </biblStruct>
        </listBibl>
      </div>
    </back>
  </text>
</TEI>
