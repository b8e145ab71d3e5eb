"""A student's training loop, in plain Python and with chosen slips. It shares no code with the product."""

import math


def slope(model, a, y, slips):
    """Of one row's loss, and whether the perceptron calls the row a mistake. Classes come as -1 and +1."""
    if model == "linear":
        return a - y, True
    y = -y if "labels-swapped" in slips else y
    if "labels-01" in slips:
        y = max(y, 0)
    if model == "adaline":
        return a - y, True
    if model == "logistic":
        return -y / (1 + math.exp(min(y * a, 700))), True
    if model == "svm":
        return (-y if y * a <= 1 else 0), True
    wrong = (1 if a >= 0 else -1) != y if "tie" in slips else y * a <= 0
    return (-y if wrong else 0), wrong


def train(X, y, model, batch, lr, epochs, slips=(), factor=2):
    """The weights, bias first, after each update, visit and epoch, and at the end."""
    w, kept = [0.0] * (1 + len(X[0])), [0.0] * (1 + len(X[0]))
    rows = {"update": [], "visit": [], "epoch": []}
    lr *= (factor if "rate" in slips else 1) * (-1 if "sign" in slips else 1)
    for _ in range(epochs):
        updates = len(rows["update"])
        for start in range(0, len(X), batch):
            points = [([1, *x], label) for x, label in zip(X, y, strict=True)][start : start + batch]

            def slopes(weights, points=points):
                return [slope(model, sum(a * b for a, b in zip(weights, x, strict=True)), t, slips) for x, t in points]

            if any(wrong for _, wrong in slopes(w)):
                old = list(w)
                for j in range(len(w)):
                    found = slopes(w if "sequential" in slips else old)
                    g = sum(s * x[j] for (s, _), (x, _) in zip(found, points, strict=True))
                    g /= 1 if "reduction" in slips else len(points)
                    kept[j] = g + (kept[j] if "gradient-kept" in slips else 0)
                    times = 0 if "no-bias" in slips else len(w) - 1 if "bias-per-feature" in slips else 1
                    w[j] -= lr * kept[j] * (times if j == 0 else 1)
                rows["update"].append(list(w))
            rows["visit"].append(list(w))
        rows["epoch"].append(list(w))
        if updates == len(rows["update"]):
            break
    return rows | {"last": [list(w)]}


def printed(rows, style=".6f", bias="first", *, header=False, counter=False, start=False):
    rows = [[0.0] * len(rows[0]), *rows] if start else rows

    def arranged(cells):
        return {"first": cells, "last": [*cells[1:], cells[0]], "absent": cells[1:]}[bias]

    lines = [
        [str(at)] * counter + [format(value, style) for value in arranged(row)]
        for at, row in enumerate(rows, 1 - start)
    ]
    names = ["step"] * counter + arranged(["b", *(f"w{j}" for j in range(1, len(rows[0])))])
    return "\n".join(",".join(line) for line in [names] * header + lines)
