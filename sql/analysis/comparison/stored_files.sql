-- The files of one table of a corpus, as the warehouse's manifest lists them.
set variable {{ variable }} = (
    select [{{ warehouse ~ "/" }} || path for path in corpus ->> {{ ("$.derived.lemmas[*].files" if table == "lemmas" else "$.tables." ~ table) ~ "[*].path" }}]
    from read_text({{ warehouse ~ "/manifest.json" }}), unnest(content -> '$.corpora[*]') as corpora (corpus)
    where (corpus ->> 'name') = {{ corpus }}
)
