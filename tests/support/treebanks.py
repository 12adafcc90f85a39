"""Small annotated files, written as `form/POS/head/dep` with a sentence a line."""


def conllu(text):
    """Each token is `form`, perhaps followed by `/POS`, `/head`, `/dep` and `/entity`."""
    lines = []
    for sentence in text.strip().splitlines():
        if sentence.startswith("#"):
            lines.append(sentence)
            continue
        for place, token in enumerate(sentence.split(), 1):
            form, pos, head, dep, entity = [*token.split("/"), "_", "_", "_", "_"][:5]
            form, _, lemma = form.partition("=")
            other = "_" if entity == "_" else f"NER={entity}"
            fields = [place, form, lemma or form.lower(), pos, pos[:2], "_", head, dep, "_", other]
            lines.append("\t".join(map(str, fields)))
        lines.append("")
    return "\n".join(lines) + "\n"
