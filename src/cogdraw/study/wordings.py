"""What the drawing page says, in cogdraw's words or in a site's own."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace

from cogdraw.core.errors import UsageError
from cogdraw.registry import tablet_tasks
from cogdraw.study import settings
from cogdraw.study.sql import Study, changing

#: All that the page says to the person beside the tasks' instructions.
PHRASES = {
    "start": "Start",
    "again": "Start again",
    "done": "I have finished",
    "yes": "Yes",
    "no": "No, go back",
    "confirm_again": "Rub out this drawing and start again?",
    "confirm_done": "Have you finished this drawing?",
    "confirm_empty": "Nothing is drawn yet. Go on all the same?",
    "saving": "Thank you. Your drawings are being saved. Please leave this page open.",
    "saved": "Thank you, that is everything. Please hand this back.",
    "unsaved": "A drawing could not be saved, and is kept on this device. Please ask a member of staff.",
}
MAX_WORDINGS, MAX_TEXT = 50, 1000


@dataclass(frozen=True)
class Wording:
    name: str
    #: By the key of a task or of a phrase. Whatever is left out is said in cogdraw's words.
    texts: dict[str, str] = field(default_factory=dict)
    #: What its instructions ask for, such as the time to draw, since cogdraw cannot read that from them.
    asked: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Instructions:
    wordings: list[Wording] = field(default_factory=list)
    #: The name of the one that a visit has unless it says otherwise. Empty for cogdraw's own words.
    usual: str = ""
    #: Whether, as a rule, the examiner speaks the instructions and the page shows none.
    hidden: bool = False

    def named(self, name: str) -> Wording:
        found = {"": Wording("")} | {wording.name: wording for wording in self.wordings}
        if name not in found:
            raise UsageError(f"the study has no wording called {name!r}. Add it under Instructions")
        return found[name]


def of_study(study: Study) -> Instructions:
    stored = settings.get(study, "instructions", {"wordings": []})
    return Instructions(**stored | {"wordings": [Wording(**wording) for wording in stored["wordings"]]})


def _checked(wording: Wording) -> Wording:
    tasks, asked = tablet_tasks(), {}
    texts = {key: text.strip() for key, text in wording.texts.items() if text.strip()}
    for key, text in texts.items():
        if key not in tasks and key not in PHRASES:
            raise UsageError(
                f"the drawing page has no text called {key!r}. It has: {', '.join([*tasks, *PHRASES])}"
            )
        if len(text) > MAX_TEXT:
            raise UsageError(f"the text for {key} has more than {MAX_TEXT:,} characters. Shorten it")
    for test in {tasks[key][0] for key in texts.keys() & tasks}:
        for option in test.asked:
            if not (given := wording.asked.get(option.name)):
                raise UsageError(
                    f"fill in {option.title!r} for the wording {wording.name!r}, as its words give it"
                )
            asked[option.name] = str(settings.checked(test.name, {option.name: given})[option.name])
    return Wording(wording.name.strip(), texts, asked)


def store(study: Study, instructions: Instructions) -> None:
    if len(instructions.wordings) > MAX_WORDINGS:
        raise UsageError(f"a study has at most {MAX_WORDINGS} wordings. Remove one")
    wordings = list(map(_checked, instructions.wordings))
    names = {wording.name for wording in wordings}
    if "" in names or len(names) < len(wordings):
        raise UsageError("give each wording a name of its own, such as that of its language")
    checked = replace(instructions, wordings=wordings, usual=instructions.usual.strip())
    checked.named(checked.usual)
    with changing(study):
        if checked != of_study(study):
            settings.put(study, "instructions", asdict(checked))
            settings.note_change(study, "The drawing page's instructions were changed")


def asked_with(wording: Wording, tasks: Sequence[str], given: Mapping[str, str]) -> dict[str, str]:
    """What a visit asks for. A drawing must never be scored against another time than the one that was read out."""
    offered, asked = tablet_tasks(), dict(given)
    for test in {offered[key][0] for key in tasks if key in wording.texts}:
        for option in test.asked:
            own = wording.asked[option.name]
            wanted = settings.checked(test.name, {option.name: asked.setdefault(option.name, own)})[
                option.name
            ]
            if wanted != own:
                raise UsageError(
                    f"the wording {wording.name!r} asks for {own}, and this visit for {wanted}. "
                    f"Change {option.title!r}, or choose another wording"
                )
    return asked
