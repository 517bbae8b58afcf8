"""What is wrong with the face."""

from dataclasses import dataclass

from cogdraw.clock.reading.measures import Measures
from cogdraw.clock.tolerances import Tolerances
from cogdraw.core.fault import Fault, Faults, when
from cogdraw.core.rivals import Calls

PRINTED = Fault("face-printed", "the face is pre-printed and earns nothing")


@dataclass(frozen=True)
class FaceFaults:
    printed: Faults = ()
    #: None was drawn, or the outline is not one.
    absent: Faults = ()
    #: Open, or distorted to more than a minor degree.
    flawed: Faults = ()


def face_faults(measures: Measures, limits: Tolerances, calls: Calls) -> FaceFaults:
    face = measures.face
    if face is None:
        return FaceFaults(absent=(Fault("no-face", "there is no face"),))
    gap, elongation, distortion = face.largest_gap_deg, face.elongation, face.distortion_pct
    flawed: Faults = ()
    if calls.over("gap", gap, limits.face_gap_deg, noise=8):
        flawed += (Fault("face-open", "the face is open over {size:.0f}°", "", gap, measures.face_gap_at),)
    if calls.over("elongation", elongation, limits.face_elongation, noise=0.06) or calls.over(
        "distortion", distortion, limits.face_distortion_pct, noise=0.6
    ):
        flawed += (Fault("face-distorted", "the face is distorted", size=distortion),)
    gross = (
        calls.over("gross gap", gap, limits.gross_face_gap_deg, noise=15)
        or calls.over("gross elongation", elongation, limits.gross_face_elongation, noise=0.12)
        or calls.over("gross distortion", distortion, limits.gross_face_distortion_pct, noise=1.5)
    )
    printed = (
        measures.setting.may_be_printed
        and not flawed
        and calls.under("printed", face.waver_pct, limits.printed_face_waver_pct, noise=0.07)
    )
    absent = when(gross, Fault("not-a-face", "the outline does not form a face"))
    return FaceFaults(when(printed, PRINTED), absent, flawed)
