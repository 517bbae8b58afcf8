"""Every number that the clock rubrics depend on.

The published rules give none, so these are cogdraw's own, and a site can change them. Distances are
in percent of the face's radius; a hand's error is in numerals, each 30 degrees on an even dial.
"""

from dataclasses import dataclass

from cogdraw.core.tolerances import SiteTolerances


@dataclass(frozen=True)
class Tolerances(SiteTolerances):
    #: A wider gap leaves the face open.
    face_gap_deg: float = 30
    #: Longest over shortest axis, and distance from an ellipse, beyond which distortion is more than minor.
    face_elongation: float = 1.42
    face_distortion_pct: float = 6.2
    #: Beyond these the outline is no face at all.
    gross_face_gap_deg: float = 170
    gross_face_elongation: float = 2.2
    gross_face_distortion_pct: float = 16
    #: No hand stays this close to a true circle, so such a face is printed or traced.
    printed_face_waver_pct: float = 0.28

    #: Unevenness of the steps between numerals, and a numeral's distance from its place, that are a minor fault.
    uneven_spacing_deg: float = 8.5
    displaced_numeral_deg: float = 26
    #: How far the ring of numerals may sit from the middle of the face.
    ring_off_centre_pct: float = 12
    #: A numeral this far from its place is not in about the right quadrant.
    misplaced_numeral_deg: float = 45
    #: The same two measures, from which the numerals are badly spread.
    badly_spread_deg: float = 12
    badly_placed_deg: float = 38
    #: A numeral whose middle is this many of its own heights beyond the rim is outside, and as far within it, inside.
    outside_numeral_heights: float = 0.4
    #: With fewer numerals than this legible and in sequence, no ordered ring is left.
    ordered_ring_numerals: float = 6
    #: Nor is one left when three or more are missing and the steps between the rest are this uneven.
    scattered_spacing_deg: float = 26
    #: With fewer that are legible, in sequence or not, there are hardly any.
    fewest_numerals: float = 2.5
    #: The length of dividing lines, in radii, that counts as spokes.
    spoke_length: float = 1.8
    #: With this share of the ink in stray marks, the drawing is severely disorganised.
    stray_ink_pct: float = 22

    #: How far each hand may point from where it belongs and still show the time.
    hour_hand_error: float = 0.5
    minute_hand_error: float = 0.55
    #: A hand within this of where it belongs has a slight error, and beyond it a major one. People aim
    #: at numerals, so the line lies between two.
    slight_hand_error: float = 1.5
    #: The hour hand is clearly shorter up to this share of the minute hand, and reversed from the next.
    shorter_hand_ratio: float = 0.9
    reversed_hand_ratio: float = 1.15
    #: How far apart the hands' tails may be, and how far from the centre they may meet.
    hands_apart_pct: float = 19
    hands_off_centre_pct: float = 36
