"""Finds the defenders' strength at which `siege` is won half the time, and plots the trials."""

import argparse
import statistics

import matplotlib.pyplot as plt
import optuna

import gumption

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--trials", type=int, default=20)
parser.add_argument("--seeds", type=int, default=16)
parser.add_argument("--ticks", type=int, default=18_000)
parser.add_argument("--cluster", help="the address of a Ray cluster")
parser.add_argument("--plot", default="fair_siege.png")
options = parser.parse_args()


def unfairness(trial: optuna.Trial) -> float:
    settings = {"defender.strength": trial.suggest_float("strength", 0.5, 8, log=True)}
    rows = gumption.sweep(
        "siege", options.ticks, range(options.seeds), settings, cluster=options.cluster, progress=False
    )
    won = statistics.fmean(row["report.stolen"] == 0 for row in rows)
    trial.set_user_attr("won", won)
    return abs(won - 0.5)


study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=1))
study.optimize(unfairness, n_trials=options.trials)
best = study.best_params["strength"]
print(f"At a strength of {best:.2f} the defenders win {study.best_trial.user_attrs['won']:.0%} of the time.")

figure, axes = plt.subplots()
axes.scatter([trial.params["strength"] for trial in study.trials], [trial.user_attrs["won"] for trial in study.trials])
axes.axhline(0.5, color="gray", linestyle=":")
axes.axvline(best, color="gray")
axes.set(xlabel="the defenders' strength", ylabel="the share that they win")
figure.savefig(options.plot)
