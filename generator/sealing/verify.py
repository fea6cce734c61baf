"""Checking a site, a seal, an archive or a published folder against its own digests."""

from dataclasses import dataclass, field
from pathlib import Path

from generator.errors import UsageError
from generator.outputs.checksums import CHECKSUMS_FILE, Digests, digest_file, digest_of, parse_checksums, read_checksums
from generator.outputs.staging import SITE_FILE
from generator.sealing import bag, index
from generator.sealing.archive import chain_breaks, seal_folders
from generator.sealing.bag import DamagedError, Seal
from generator.sealing.integrity import FileChange, below, compare_files, digest_folder
from generator.sealing.signatures import check_signature


@dataclass
class Outcome:
    """What was found in one folder."""

    subject: str
    facts: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    digest: str | None = None
    seal: Seal | None = None
    """Set if its record could be read."""


def verify_path(path: Path, signers: Path | None, expected: str | None, *, must_be_newest: bool) -> list[Outcome]:
    if bag.is_seal(path):
        outcomes = [verify_seal(Seal(path), signers)]
    elif (path / SITE_FILE).exists() or (path / CHECKSUMS_FILE).exists():
        outcomes = [verify_site(path, str(path))]
    elif path.is_dir() and (seal_folders(path) or (path / index.CATALOGUE).is_dir()):
        outcomes = _verify_collection(path, signers)
    else:
        raise UsageError(f"{path} is not a site, a seal or an archive. Give a folder that Tallybook wrote.")
    whole = outcomes[-1]
    if signers and not any(outcome.seal or outcome.problems for outcome in outcomes):
        whole.problems.append("no signature: --signers needs one, and only seals are signed")
    if expected:
        _check_digest(whole, expected, outcomes, must_be_newest=must_be_newest)
    return outcomes


def _check_digest(whole: Outcome, expected: str, outcomes: list[Outcome], *, must_be_newest: bool) -> None:
    found = next((outcome for outcome in outcomes if outcome.digest == expected), None)
    if whole.digest == expected:
        whole.facts.append("The digest is the expected one.")
    elif not found:
        whole.problems.append(f"unexpected digest: found {whole.digest or 'none'}, expected {expected}")
    elif must_be_newest:
        whole.problems.append(f"unexpected digest: the one given is that of {found.subject}, which is not the newest")
    elif found.seal:
        whole.facts += _since(found.seal.record, [outcome.seal.record for outcome in outcomes if outcome.seal])
    else:
        whole.facts.append(f"The digest is that of {found.subject}. It says nothing of the rest.")


def _since(expected: bag.Record, records: list[bag.Record]) -> list[str]:
    """Says how far the digest of an older seal reaches, and what was sealed after it."""
    later = sorted((each for each in records if each.number > expected.number), key=lambda each: each.number)
    revisions = [each.name for each in later if each.period.name == expected.period.name]
    return [
        f"The digest is that of {expected.name}. It covers that seal and the chain before it.",
        f"Sealed later, and not covered by it: {', '.join(each.name for each in later)}.",
        *([f"{expected.name} is superseded by {revisions[-1]}."] if revisions else []),
    ]


def verify_site(folder: Path, subject: str) -> Outcome:
    outcome = Outcome(subject)
    try:
        listed = read_checksums(folder)
    except (FileNotFoundError, ValueError) as error:
        outcome.problems.append(f"{'changed' if isinstance(error, ValueError) else 'missing'}: {CHECKSUMS_FILE}")
        return outcome
    found = digest_folder(folder)
    outcome.digest = found.pop(CHECKSUMS_FILE)
    outcome.problems += map(str, compare_files(listed, found))
    outcome.facts.append(f"Checked {len(listed):,} files. No signature was checked: only seals are signed.")
    return outcome


def verify_seal(seal: Seal, signers: Path | None, *, may_withhold: bool = True) -> Outcome:
    outcome = Outcome(seal.folder.resolve().name)
    found = digest_folder(seal.folder)
    try:
        listed = seal.tags | _listed_payload(seal)
    except DamagedError as error:
        outcome.problems.append(str(error.problem))
        outcome.facts.append("Nothing else was checked, for want of a list to check it against.")
        return outcome
    outcome.digest = listed[bag.TAG_MANIFEST] = seal.digest
    if seal.is_withheld and may_withhold:
        kept = {path: digest for path, digest in listed.items() if not bag.is_input(path)}
        inputs = len(below(bag.INPUTS, listed))
        outcome.facts.append(f"A published copy: its {inputs:,} inputs are withheld, and not checked.")
        listed = kept | {path: digest_of(data) for path, data in bag.stand_ins(listed).items()}
    has_signature = found.pop(bag.SIGNATURE, None) is not None
    changes = compare_files(listed, found)
    outcome.facts.append(f"Checked {len(listed):,} files. Digest: {seal.digest}")
    try:
        _ = seal.payload
        record = seal.record
    except DamagedError as error:
        changes += [] if error.problem in changes else [error.problem]
    else:
        outcome.seal = seal
        outcome.facts += caveats(record)
        if record.signed != has_signature:
            changes.append(FileChange("added" if has_signature else "missing", bag.SIGNATURE))
    outcome.problems += map(str, changes)
    _check_signature(seal, signers, outcome, has_signature=has_signature)
    return outcome


def _listed_payload(seal: Seal) -> Digests:
    """Returns the digests that a seal's manifest lists.

    A manifest that was edited is still read, to name as many files as it can.
    """
    try:
        return parse_checksums((seal.folder / bag.MANIFEST).read_bytes())
    except (FileNotFoundError, ValueError):
        return seal.payload


def caveats(record: bag.Record) -> list[str]:
    early = [] if record.ended else [f"Sealed before the period had ended, as of {record.as_of}."]
    reason = [f"Reason given: {record.reason}"] if record.reason else []
    files = dict.fromkeys(each.file for each in record.unreadable)
    return reason + early + [f"Sealed with unreadable input: {file}" for file in files]


def _check_signature(seal: Seal, signers: Path | None, outcome: Outcome, *, has_signature: bool) -> None:
    if not has_signature:
        outcome.facts.append("No signature was checked: the seal has none.")
        if signers:
            outcome.problems.append("no signature: --signers needs one")
    elif not (signer := check_signature(seal.tag_manifest, seal.folder / bag.SIGNATURE, signers)):
        outcome.problems.append(f"bad signature: {bag.SIGNATURE} does not fit {bag.TAG_MANIFEST}; one was changed")
    elif signer.identity:
        outcome.facts.append(
            f"Signature checked against {signers}: signed by {signer.identity} ({signer.fingerprint})."
        )
    elif signers:
        outcome.problems.append(f"unknown signer: {signers} does not allow the key {signer.fingerprint}")
    else:
        outcome.facts.append(
            f"The signer was not checked: the key is {signer.fingerprint}, and could be anybody's. Give --signers."
        )


def _verify_collection(folder: Path, signers: Path | None) -> list[Outcome]:
    """Verifies every seal and snapshot, and last the folder that holds them."""
    whole = Outcome(str(folder))
    page = index.read_page(folder / index.INDEX_PAGE)
    is_published = index.kind_of(page) == "published" or any((folder / index.CATALOGUE).glob("*.json"))
    pages = [index.INDEX_PAGE, index.LATEST_PAGE] if is_published else [index.INDEX_PAGE]
    shortcuts = _shortcuts(folder) if is_published else []
    links = _check_pages(folder, [*pages, *shortcuts], whole)

    members = [path.relative_to(folder).as_posix() for path in (*seal_folders(folder), *_snapshot_folders(folder))]
    unlisted = [name for name in members if not any(link.startswith(f"{name}/") for link in links)]
    known = {*pages, *(path.partition("/")[0] for path in shortcuts), *members, index.CATALOGUE, index.SNAPSHOTS}
    present = [
        path.relative_to(folder).as_posix() for path in (*folder.iterdir(), *folder.glob(f"{index.SNAPSHOTS}/*"))
    ]
    whole.problems += [
        str(FileChange("added", name)) for name in sorted(present) if name not in known and name[0] != "."
    ]
    if is_published:
        whole.facts += [f"Not checked: {name} is an unfinished upload, and not in the index." for name in unlisted]
        members = [name for name in members if name not in unlisted]
    else:
        whole.facts += [f"The index does not list {name} yet; the next `seal` adds it." for name in unlisted]

    outcomes = [
        _verify_snapshot(folder, name)
        if name.startswith(index.SNAPSHOTS)
        else verify_seal(Seal(folder / name), signers, may_withhold=is_published)
        for name in members
    ]
    if seals := [outcome.seal for outcome in outcomes if outcome.seal]:
        whole.problems += chain_breaks(seals, set(members))
        last = max(seals, key=lambda seal: seal.record.number)
        whole.digest = last.digest
        whole.facts.append(f"Checked the index and the chain of seals. Newest: {last.record.name}, {last.digest}")
    return [*outcomes, whole]


def _shortcuts(folder: Path) -> list[str]:
    """Returns the pages that `publish` writes to lead into the newest snapshot, unless other files lie among them."""
    entries = (list(top.iterdir()) if top.is_dir() else [top] for top in sorted(folder.iterdir()))
    groups = (sorted(path.relative_to(folder).as_posix() for path in paths) for paths in entries)
    return [path for paths in groups if all(map(index.may_be_shortcut, paths)) for path in paths]


def _snapshot_folders(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob(f"{index.SNAPSHOTS}/*") if index.SNAPSHOT_NAME.fullmatch(path.name))


def _verify_snapshot(folder: Path, name: str) -> Outcome:
    outcome = verify_site(folder / name, name)
    if outcome.digest and not name.endswith(digest_file(folder / name / CHECKSUMS_FILE)[: index.SHORT_DIGEST]):
        outcome.problems.append(str(FileChange("changed", CHECKSUMS_FILE)))
    return outcome


def _check_pages(folder: Path, pages: list[str], whole: Outcome) -> set[str]:
    """Returns the paths that the pages link to."""
    changes, links = [], set()
    for name in pages:
        page = index.read_page(folder / name)
        links |= index.linked_paths(page)
        if not index.is_as_written(page):
            changes.append(FileChange("changed" if page else "missing", name))
    for path in sorted((folder / index.CATALOGUE).glob("[!.]*")):
        if not index.is_named_by_digest(path.name, index.read_page(path)):
            changes.append(FileChange("changed", f"{index.CATALOGUE}/{path.name}"))
    changes += [FileChange("missing", link) for link in sorted(links - set(pages)) if not (folder / link).exists()]
    whole.problems += map(str, changes)
    return links
