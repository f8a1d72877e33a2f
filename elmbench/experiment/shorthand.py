"""The short forms that a config may use."""

from pathlib import Path

from elmbench.experiment.document import Document


def expand_shorthand(document: Document) -> None:
    """A lone entry for a list, a bare name for an entry, a file's stem for a name."""
    top = document.data
    for section, key in (("datasets", "name"), ("models", "model"), ("metrics", None), ("table", None)):
        if top.get(section) is not None and not isinstance(top[section], list):
            top[section] = [top[section]]
            for marks in (document.value_marks, document.key_marks):
                for place in [place for place in marks if len(place) > 1 and place[0] == section]:
                    marks[(section, 0, *place[1:])] = marks.pop(place)
        if key and top.get(section):
            top[section] = [{key: e} if isinstance(e, str) or callable(e) else e for e in top[section]]
    for entry in top.get("datasets") or []:
        if isinstance(entry, dict) and "name" not in entry:
            if entry.get("path"):
                entry["name"] = Path(str(entry["path"]).removesuffix(".gz")).stem
            elif entry.get("card") or entry.get("openml"):
                entry["name"] = entry.get("card") or f"openml-{entry['openml']}"
