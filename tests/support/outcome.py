"""Short views of a scan report, for comparing with what a test expects."""

FILE_ORIGINS = ("archive-member", "attachment", "ole-package", "uuencode", "yenc", "binhex")


def contents(report, origins=FILE_ORIGINS):
    """The SHA-256 of each unpacked file, by name."""
    return {part["filename"]: part.get("sha256") for part in report["parts"]
            if part["origin"] in origins}


def gaps(report):
    return {(gap["reason"], gap["kind"]) for gap in report.get("gaps", ())}


def severities(report):
    """The worst severity of each finding."""
    return {finding["id"]: finding["severity"] for finding in reversed(report["findings"])}
