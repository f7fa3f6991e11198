"""AP against the number of relations, as in DeepWindows' Figure 6."""

from collections import defaultdict

from matplotlib.figure import Figure

from facade.reports.published import published
from facade.reports.sweep import Sweep, Variant


def relations_chart(sweep: Sweep) -> Figure | None:
    """A line for each set of variants that differ only in Nr; None if Nr does not vary."""
    lines: dict[str, dict[int, Variant]] = defaultdict(dict)
    for variant in sweep.variants:
        if relations := variant.config["model"].get("relations"):
            name = " ".join(
                part for part in variant.name.split() if not part.startswith("relations=")
            )
            lines[name][relations] = variant
    counts = sorted({count for line in lines.values() for count in line})
    if len(counts) < 2:
        return None
    figure = Figure((10, 4), layout="constrained")
    for axes, kind in zip(figure.subplots(1, 2), ("box", "mask"), strict=True):
        key = f"ap_{kind}_100"
        for number, (name, line) in enumerate(lines.items()):
            x = sorted(line)
            values = [100 * line[count].values(f"test/{key}") for count in x]
            spread = [v.std(ddof=1) if len(v) > 1 else 0 for v in values]
            label, colour = name.replace("$", r"\$") or "ours", f"C{number}"
            axes.errorbar(
                x,
                [v.mean() for v in values],
                spread,
                fmt="o-",
                color=colour,
                capsize=3,
                label=label,
            )
            if all(paper := [published(line[count].config).get(key, 0) for count in x]):
                axes.plot(x, paper, "x--", color=colour, label=f"{label}, published")
        axes.set_xscale("log", base=2)
        axes.set_xticks(counts, map(str, counts))
        axes.set(xlabel="Relations, Nr", ylabel=f"{kind.capitalize()} AP (%)")
        axes.grid(alpha=0.3)
    axes.legend(fontsize="small")
    return figure
