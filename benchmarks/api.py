"""How long assessing takes beside `GET /api/v1/me/`, on a real server with default metamodels.

    python -m benchmarks.api [TABLE TARGET[,TARGET]...]...

It times the demo's toothed cup, a synthetic study of 1,000 runs, and any tables that you name, each with a
limit on every target. An empty list of targets takes those that the upload proposes.
"""

import json
import sys
import tempfile
import time
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

from tests.server import Server

ROUNDS, SINGLES, MANY = 9, 60, 10_000


def synthetic_study() -> str:
    random = np.random.default_rng(0)
    x = pd.DataFrame(random.uniform(1, 2, (1000, 8)), columns=[f"x{i} [mm]" for i in range(8)])
    a, b, c, d = x.to_numpy().T[:4]
    y = 50 + 10 * np.sin(3 * a * b) + 20 * (c - 1.5) ** 2 + 5 * d + random.normal(0, 0.3, len(x))
    return x.assign(**{"y [kN]": y}).to_csv(index=False)


def random_designs(form: dict, count: int) -> list[dict]:
    """Anywhere in the studied ranges, so some fail and some lie far from the runs."""
    random = np.random.default_rng(1)
    columns = {
        each["name"]: random.choice(each["categories"], count)
        if each["categories"]
        else random.uniform(each["low"], each["high"], count).round(4)
        for each in form["parameters"]
        if each["required"]
    }
    return pd.DataFrame(columns).to_dict("records")


def measure(server: Server, part: int) -> dict[str, float]:
    """Median seconds. One kept connection and ready-made bodies leave the client no time to hide behind."""
    connection = HTTPConnection("127.0.0.1", server.port)
    headers = {"Authorization": f"Bearer {server.token}", "Content-Type": "application/json"}

    def seconds(path: str, body: object = None) -> float:
        content = None if body is None else json.dumps(body).encode()
        start = time.perf_counter()
        connection.request("POST" if content else "GET", f"/api/v1/{path}", content, headers)
        response = connection.getresponse()
        answer = response.read()
        elapsed = time.perf_counter() - start
        assert response.status == 200, answer
        return elapsed

    designs, assess = random_designs(server.get(f"parts/{part}/form/"), MANY), f"parts/{part}/assess/"
    times: dict[str, list[float]] = {"me": [], "one": [], "many": []}
    for turn in range(ROUNDS):
        for design in designs[turn * SINGLES : (turn + 1) * SINGLES]:
            times["me"].append(seconds("me/"))
            times["one"].append(seconds(assess, {"design": design}))
        times["many"].append(seconds(assess, {"designs": designs}))
    connection.close()
    return {name: median(each) for name, each in times.items()}


def learnt_part(server: Server, name: str, content: str | bytes, targets: list[str]) -> int:
    part = server.add_part(name, content, targets, filename=name)
    server.learn(part, "auto")
    designs = random_designs(server.get(f"parts/{part}/form/"), 99)
    answers = [
        each["targets"] for each in server.post(f"parts/{part}/assess/", {"designs": designs})["assessments"]
    ]
    for target, first in answers[0].items():
        if first["value"] is not None and "class" not in first:
            limit = median(each[target]["value"] for each in answers)
            server.post(f"parts/{part}/limits/", {"target": target, "upper": limit})
    return part


def learnt_cup(server: Server) -> int:
    demos = {each["name"]: each["id"] for each in server.get("parts/")["results"]}
    for demo in demos.values():  # no worker may be busy while the clock runs
        server.post(f"jobs/{server.get(f'parts/{demo}/jobs/')['results'][0]['id']}/cancel/")
    server.learn(demos["Toothed cup"], "auto")
    return demos["Toothed cup"]


def main(arguments: list[str]) -> None:
    with tempfile.TemporaryDirectory() as home, Server(home, "--demo") as server:
        parts = {
            "toothed cup": learnt_cup(server),
            "synthetic": learnt_part(server, "synthetic.csv", synthetic_study(), ["y"]),
        }
        for table, listed in zip(map(Path, arguments[::2]), arguments[1::2], strict=True):
            targets = listed.split(",") if listed else []
            parts[f"{table.stem}: {listed or 'all'}"] = learnt_part(
                server, table.name, table.read_bytes(), targets
            )
        print(f"| part | metamodels | `me` | one design (goal: 2×) | {MANY:,} designs (goal: 150×) |")
        print("|---|---|---|---|---|")
        for name, part in parts.items():
            times, learnt = measure(server, part), server.get(f"parts/{part}/metamodels/")["results"]
            winners = ", ".join(each["winner"] for each in learnt if each["released"])
            cells = [
                f"{1000 * times[key]:.3g} ms, {times[key] / times['me']:.3g}×" for key in ("one", "many")
            ]
            print(f"| {name} | {winners} | {1000 * times['me']:.2f} ms | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(sys.argv[1:])
