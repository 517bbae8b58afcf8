"""A cohort made by arithmetic, so that it is the same under any version of NumPy."""

import csv
import math
from datetime import date, timedelta


def _noise(index):
    """Spread evenly, with a standard deviation of 1."""
    return (pow(index + 1, 3, 1009) * 389 % 1009 / 1009 - 0.5) * math.sqrt(12)


def visits(people=40):
    for person in range(people):
        age, male, education = round(80 + 6 * _noise(person), 1), person % 3 == 0, 10 + person * 7 % 9
        for visit in range(2 + person % 5):
            days = visit * (350 + person)
            level = 80 - 0.5 * (age - 80) + 2 * male + 4 * _noise(100 + person)
            balance = (
                level
                + (-1 + 0.7 * _noise(200 + person)) * days / 365.25
                + 1.5 * _noise(300 + 7 * person + visit)
            )
            yield {
                "file": f"{person:03}_{visit}.png",
                "participant": f"{person:03}",
                "visit_date": date(2012, 1, 1) + timedelta(9 * person + days),
                "age": round(age + days / 365.25, 2),
                "sex": "M" if male else "F",
                "education": education,
                "balance_pct": round(balance, 2),
                "status": "ok",
                "mmse_pentagons": 1,
            }


def write(path, rows, title="", **dialect):
    rows = list(rows)
    with path.open("w", newline="", encoding="utf-8") as file:
        file.write(title)
        csv.writer(file, **dialect).writerows([rows[0].keys(), *(row.values() for row in rows)])
    return path
