<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE dblp SYSTEM "dblp.dtd">
<!-- Invented records in dblp's format. None of these papers, people, venues or DOIs exists. -->
<dblp>
<article mdate="2025-01-15" key="journals/jinvent/Beispiel18">
<author>Ada Beispiel</author>
<title>Learning to rank with gradient boosted decision trees for digital libraries.</title>
<year>2018</year>
<journal>J. Invent. Libr.</journal>
<ee>https://doi.org/10.5555/invented.2018.1</ee>
</article>
<inproceedings mdate="2025-01-15" key="conf/dlx/MusterE18">
<author>J&ouml;rg Muster</author>
<author>In&eacute;s Ejemplo</author>
<title>Keyword extraction from scientific papers with support vector machines.</title>
<year>2018</year>
<booktitle>DLX</booktitle>
<ee>https://doi.org/10.5555/invented.2018.2</ee>
</inproceedings>
<inproceedings mdate="2025-01-15" key="conf/swx/EjemploV18">
<author>In&eacute;s Ejemplo</author>
<author>Noor Voorbeeld</author>
<title>Ontology matching for linked data with word embeddings.</title>
<year>2018</year>
<booktitle>SWX</booktitle>
<ee>https://doi.org/10.5555/invented.2018.3</ee>
</inproceedings>
<inproceedings mdate="2025-01-15" key="conf/syx/Voorbeeld18">
<author>Noor Voorbeeld</author>
<title>Load balancing in wireless sensor networks with mobile sinks.</title>
<year>2018</year>
<booktitle>SYX</booktitle>
<ee>https://doi.org/10.5555/invented.2018.4</ee>
</inproceedings>
<inproceedings mdate="2025-01-15" key="conf/mlx/SampleE18">
<author>Wei Sample 0002</author>
<author>Zo&eacute; Exemple</author>
<title>On <i>k</i>-means clustering of H<sub>2</sub>O quality time series.</title>
<year>2018</year>
<booktitle>MLX</booktitle>
<ee>https://doi.org/10.5555/invented.2018.5</ee>
</inproceedings>
<article mdate="2025-01-15" key="journals/jinvent/ExempleE19">
<author>Zo&eacute; Exemple</author>
<author>Kai Esimerkki</author>
<title>Query expansion for cross-language information retrieval.</title>
<year>2019</year>
<journal>J. Invent. Libr.</journal>
</article>
<inproceedings mdate="2025-01-15" key="conf/swx/Esimerkki19">
<author>Kai Esimerkki</author>
<title>SPARQL query optimization over federated RDF stores.</title>
<year>2019</year>
<booktitle>SWX</booktitle>
<ee>https://doi.org/10.5555/invented.2019.7</ee>
</inproceedings>
<inproceedings mdate="2025-01-15" key="conf/mlx/BeispielE19">
<author>Ada Beispiel</author>
<author>In&eacute;s Ejemplo</author>
<title>Convolutional neural networks for handwritten character recognition.</title>
<year>2019</year>
<booktitle>MLX</booktitle>
<ee>https://doi.org/10.5555/invented.2019.8</ee>
</inproceedings>
<inproceedings mdate="2025-01-15" key="conf/syx/MusterV19">
<author>J&ouml;rg Muster</author>
<author>Noor Voorbeeld</author>
<title>Intrusion detection in software defined networks with random forests.</title>
<year>2019</year>
<booktitle>SYX</booktitle>
<ee>https://doi.org/10.5555/invented.2019.9</ee>
</inproceedings>
<inproceedings mdate="2025-01-15" key="conf/dlx/Ejemplo19">
<author>In&eacute;s Ejemplo</author>
<title>Author name disambiguation in bibliographic databases.</title>
<year>2019</year>
<booktitle>DLX</booktitle>
<ee>https://doi.org/10.5555/invented.2019.10</ee>
</inproceedings>
<phdthesis mdate="2025-01-15" key="phd/invented/Voorbeeld19">
<author>Noor Voorbeeld</author>
<title>Lexical chains for automatic text summarization.</title>
<year>2019</year>
<school>University of Nowhere</school>
</phdthesis>
<article mdate="2025-01-15" key="journals/jinvent/SampleE20">
<author>Wei Sample 0002</author>
<author>Kai Esimerkki</author>
<title>Collaborative filtering for research paper recommender systems.</title>
<year>2020</year>
<journal>J. Invent. Libr.</journal>
<ee>https://doi.org/10.5555/invented.2020.12</ee>
</article>
<inproceedings mdate="2025-01-15" key="conf/swx/Exemple20">
<author>Zo&eacute; Exemple</author>
<title>Knowledge graph embeddings for link prediction.</title>
<year>2020</year>
<booktitle>SWX</booktitle>
<ee>https://doi.org/10.5555/invented.2020.13</ee>
</inproceedings>
<inproceedings mdate="2025-01-15" key="conf/mlx/EsimerkkiM20">
<author>Kai Esimerkki</author>
<author>J&ouml;rg Muster</author>
<title>Least squares support vector machines for imbalanced data.</title>
<year>2020</year>
<booktitle>MLX</booktitle>
<ee>https://doi.org/10.5555/invented.2020.14</ee>
</inproceedings>
<inproceedings mdate="2025-01-15" key="conf/syx/BeispielV20">
<author>Ada Beispiel</author>
<author>Noor Voorbeeld</author>
<title>Energy-efficient virtual machine placement in cloud computing.</title>
<year>2020</year>
<booktitle>SYX</booktitle>
<ee>https://doi.org/10.5555/invented.2020.15</ee>
</inproceedings>
<inproceedings mdate="2025-01-15" key="conf/dlx/Muster20">
<author>J&ouml;rg Muster</author>
<title>Digital preservation of web archives: a metadata case study.</title>
<year>2020</year>
<booktitle>DLX</booktitle>
</inproceedings>
<article mdate="2025-01-15" key="journals/jinvent/EjemploE21">
<author>In&eacute;s Ejemplo</author>
<author>Zo&eacute; Exemple</author>
<title>Topic models for browsing institutional repositories.</title>
<year>2021</year>
<journal>J. Invent. Libr.</journal>
<ee>https://doi.org/10.5555/invented.2021.17</ee>
</article>
<inproceedings mdate="2025-01-15" key="conf/swx/VoorbeeldE21">
<author>Noor Voorbeeld</author>
<author>Kai Esimerkki</author>
<title>Entity linking and named entity recognition with knowledge graphs.</title>
<year>2021</year>
<booktitle>SWX</booktitle>
<ee>https://doi.org/10.5555/invented.2021.18</ee>
</inproceedings>
<inproceedings mdate="2025-01-15" key="conf/mlx/Sample21">
<author>Wei Sample 0002</author>
<title>Deep reinforcement learning for mobile robot path planning.</title>
<year>2021</year>
<booktitle>MLX</booktitle>
<ee>https://doi.org/10.5555/invented.2021.19</ee>
</inproceedings>
<inproceedings mdate="2025-01-15" key="conf/syx/ExempleM21">
<author>Zo&eacute; Exemple</author>
<author>J&ouml;rg Muster</author>
<title>Smart contracts for access control on a permissioned blockchain.</title>
<year>2021</year>
<booktitle>SYX</booktitle>
<ee>https://doi.org/10.5555/invented.2021.20</ee>
</inproceedings>
<inproceedings mdate="2025-01-15" key="conf/dlx/EsimerkkiE21">
<author>Kai Esimerkki</author>
<author>In&eacute;s Ejemplo</author>
<title>Optical character recognition of historical newspapers with recurrent neural networks.</title>
<year>2021</year>
<booktitle>DLX</booktitle>
</inproceedings>
<book mdate="2025-01-15" key="books/invented/Beispiel21">
<author>Ada Beispiel</author>
<title>An Introduction to the Semantic Web and Linked Data.</title>
<year>2021</year>
<publisher>Example Press</publisher>
<ee>https://doi.org/10.5555/invented.2021.22</ee>
</book>
<article mdate="2025-01-15" key="journals/jinvent/MusterE22">
<author>J&ouml;rg Muster</author>
<author>Zo&eacute; Exemple</author>
<title>Citation analysis with graph neural networks.</title>
<year>2022</year>
<journal>J. Invent. Libr.</journal>
<ee>https://doi.org/10.5555/invented.2022.23</ee>
</article>
<inproceedings mdate="2025-01-15" key="conf/swx/EjemploE22">
<author>In&eacute;s Ejemplo</author>
<author>Kai Esimerkki</author>
<title>Question answering over knowledge graphs with language models.</title>
<year>2022</year>
<booktitle>SWX</booktitle>
<ee>https://doi.org/10.5555/invented.2022.24</ee>
</inproceedings>
<inproceedings mdate="2025-01-15" key="conf/mlx/Voorbeeld22">
<author>Noor Voorbeeld</author>
<title>Differential privacy in federated learning.</title>
<year>2022</year>
<booktitle>MLX</booktitle>
<ee>https://doi.org/10.5555/invented.2022.25</ee>
</inproceedings>
<inproceedings mdate="2025-01-15" key="conf/syx/SampleM22">
<author>Wei Sample 0002</author>
<author>J&ouml;rg Muster</author>
<title>Static analysis for memory leaks in C++ and C# programs.</title>
<year>2022</year>
<booktitle>SYX</booktitle>
</inproceedings>
<inproceedings mdate="2025-01-15" key="conf/dlx/ExempleE22">
<author>Zo&eacute; Exemple</author>
<author>In&eacute;s Ejemplo</author>
<title>Subject indexing with controlled vocabularies and machine learning.</title>
<year>2022</year>
<booktitle>DLX</booktitle>
<ee>https://doi.org/10.5555/invented.2022.27</ee>
</inproceedings>
<article mdate="2025-01-15" key="journals/jinvent/Esimerkki23">
<author>Kai Esimerkki</author>
<title>Sentiment analysis of peer reviews with transfer learning.</title>
<year>2023</year>
<journal>J. Invent. Libr.</journal>
<ee>https://doi.org/10.5555/invented.2023.28</ee>
</article>
<inproceedings mdate="2025-01-15" key="conf/swx/BeispielE23">
<author>Ada Beispiel</author>
<author>Zo&eacute; Exemple</author>
<title>Description logics for ontology-based data access.</title>
<year>2023</year>
<booktitle>SWX</booktitle>
<ee>https://doi.org/10.5555/invented.2023.29</ee>
</inproceedings>
<inproceedings mdate="2025-01-15" key="conf/mlx/MusterE23">
<author>J&ouml;rg Muster</author>
<author>Kai Esimerkki</author>
<title>Medical image segmentation with generative adversarial networks.</title>
<year>2023</year>
<booktitle>MLX</booktitle>
<ee>https://doi.org/10.5555/invented.2023.30</ee>
</inproceedings>
<inproceedings mdate="2025-01-15" key="conf/syx/Ejemplo23">
<author>In&eacute;s Ejemplo</author>
<title>Task scheduling for edge computing in the Internet of Things.</title>
<year>2023</year>
<booktitle>SYX</booktitle>
</inproceedings>
<inproceedings mdate="2025-01-15" key="conf/dlx/VoorbeeldM23">
<author>Noor Voorbeeld</author>
<author>J&ouml;rg Muster</author>
<title>Can language models catalogue a thesis?</title>
<year>2023</year>
<booktitle>DLX</booktitle>
<ee>https://doi.org/10.5555/invented.2023.32</ee>
</inproceedings>
<incollection mdate="2025-01-15" key="reference/invented/SampleE23">
<author>Wei Sample 0002</author>
<author>In&eacute;s Ejemplo</author>
<title>Evaluation Measures for Information Retrieval.</title>
<year>2023</year>
<booktitle>Handbook of Invented Results</booktitle>
<ee>https://doi.org/10.5555/invented.2023.33</ee>
</incollection>
<article mdate="2025-01-15" key="journals/jinvent/Exemple24">
<author>Zo&eacute; Exemple</author>
<title>Semantic search in digital libraries with knowledge graphs.</title>
<year>2024</year>
<journal>J. Invent. Libr.</journal>
<ee>https://doi.org/10.5555/invented.2024.34</ee>
</article>
<inproceedings mdate="2025-01-15" key="conf/swx/EsimerkkiS24">
<author>Kai Esimerkki</author>
<author>Wei Sample 0002</author>
<title>Validating RDF knowledge graphs at scale.</title>
<year>2024</year>
<booktitle>SWX</booktitle>
<ee>https://doi.org/10.5555/invented.2024.35</ee>
</inproceedings>
<inproceedings mdate="2025-01-15" key="conf/mlx/BeispielE24">
<author>Ada Beispiel</author>
<author>Kai Esimerkki</author>
<title>Active learning for text classification with large language models.</title>
<year>2024</year>
<booktitle>MLX</booktitle>
</inproceedings>
<inproceedings mdate="2025-01-15" key="conf/syx/Muster24">
<author>J&ouml;rg Muster</author>
<title>Side channel attacks on lattice-based cryptography.</title>
<year>2024</year>
<booktitle>SYX</booktitle>
<ee>https://doi.org/10.5555/invented.2024.37</ee>
</inproceedings>
<inproceedings mdate="2025-01-15" key="conf/dlx/EjemploM24">
<author>In&eacute;s Ejemplo</author>
<author>J&ouml;rg Muster</author>
<title>Usability of faceted search interfaces: an eye tracking study.</title>
<year>2024</year>
<booktitle>DLX</booktitle>
<ee>https://doi.org/10.5555/invented.2024.38</ee>
</inproceedings>
<inproceedings mdate="2025-01-15" key="conf/mlx/VoorbeeldE24">
<author>Noor Voorbeeld</author>
<author>In&eacute;s Ejemplo</author>
<title>Anomaly detection in time series with autoencoders.</title>
<year>2024</year>
<booktitle>MLX</booktitle>
<ee>https://doi.org/10.5555/invented.2024.39</ee>
</inproceedings>
<data mdate="2025-01-15" key="data/invented/Sample24">
<author>Wei Sample 0002</author>
<title>A benchmark corpus for keyphrase extraction.</title>
<year>2024</year>
<publisher>Example Archive</publisher>
<ee>https://doi.org/10.5555/invented.2024.40</ee>
</data>
<www mdate="2025-01-15" key="homepages/invented/1">
<author>Ada Beispiel</author>
<title>Home Page</title>
</www>
</dblp>
