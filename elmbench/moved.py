"""Import paths of earlier releases, which programs and pickles still name. Each is loaded on first use."""

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

# An old module, and where most of it is now.
MODULES = {
    "data.encode": "protocol.encoding",
    "data.table": "data.raw",
    "experiment.splits": "protocol.splits",
    "models.anhna": "models.evolved.anhna",
    "models.anhna_de": "models.evolved.anhna_de",
    "models.anhna_pso": "models.evolved.anhna_pso",
    "models.bayes_committee": "models.committees.bayes",
    "models.bayes_elm": "models.networks.bayes_elm",
    "models.bayesian_network": "models.networks.bayesian_network",
    "models.best_member": "models.committees.best_member",
    "models.bip": "models.networks.bip",
    "models.chromosome": "models.evolved.chromosome",
    "models.committee": "models.committees.committee",
    "models.e_elm": "models.evolved.e_elm",
    "models.elastic_net_committee": "models.committees.elastic_net",
    "models.elm": "models.networks.elm",
    "models.evidence": "numerics.evidence",
    "models.fitness": "numerics.fitness",
    "models.hidden": "numerics.hidden",
    "models.holdout": "models.held_out",
    "models.kernels": "numerics.compiled",
    "models.lasso_committee": "models.committees.lasso",
    "models.least_squares": "numerics.least_squares",
    "models.leave_one_out": "numerics.leave_one_out",
    "models.ls_committee": "models.committees.ls",
    "models.mean_committee": "models.committees.mean",
    "models.members": "models.committees.members",
    "models.network": "models.networks.network",
    "models.ridge_committee": "models.committees.ridge",
    "models.scale_evidence": "numerics.scale_evidence",
    "models.searched": "models.evolved.searched",
    "models.selection": "protocol.selection",
    "models.tuned_committee": "models.committees.tuned",
    "report.captions": "report.tables.captions",
    "report.compare.tables": "report.compare.display",
    "report.escape": "report.tables.escape",
    "report.export": "results.frames",
    "report.latex": "report.tables.latex",
    "report.layout": "report.tables.arrangement",
    "report.render": "report.tables.render",
    "report.results": "results.run",
    "report.table": "report.tables.table",
    "report.table_files": "report.tables.files",
    "report.verify.tables": "report.verify.display",
    "runner.manifest": "results.manifest",
    "runner.packing": "results.packing",
    "runner.records": "results.records",
    "runner.store": "results.store",
    "scaling": "numerics.scaling",
}

# By old module, the names that went elsewhere: a module, with the new name after a colon if it changed.
NAMES: dict[str, dict[str, str]] = {
    "cli.analysis": {"verify": "cli.verify"},
    "cli.results": dict.fromkeys(["StatName", "UnitsName"], "cli.analysis_options"),
    "estimators": {"OPTIMISERS": "search.registry", "RULES": "models.committees.any_rule"},
    "data.table": {
        "Table": "data.raw:RawTable",
        "Column": "data.raw:RawColumn",
        "Cell": "data.raw:RawCell",
    },
    "experiment.config": {"listed": "experiment.config:as_list", "Protocol": "protocol.rules"},
    "experiment.document": {"shown": "experiment.document:brief"},
    "experiment.plan": {"RUNNER_REVISION": "experiment.keys", "cell_key": "retired"},
    "experiment.splits": dict.fromkeys(["check_magnitudes", "check_protocol"], "protocol.checks"),
    "experiment.user_code": {"describe": "experiment.user_code:error_line", "find_class": "retired"},
    "experiment.variants": {"kind_of": "parts:name_of"},
    "models.base": dict.fromkeys(["NoIntervalsError", "Z_95"], "numerics.prediction"),
    "models.hidden": {"Activation": "models.options", "activate": "numerics.activations"},
    "models.holdout": dict.fromkeys(["Division", "divide", "folds", "row_order"], "numerics.partitions"),
    "models.network": dict.fromkeys(["Count", "Neurons", "Positive"], "models.options"),
    "models.searched": dict.fromkeys(["Generations", "Population", "Rate"], "models.options"),
    "report.captions": {"measure_name": "retired"},
    "report.compare.tables": {"rank_table": "retired"},
    "report.figures.style": {"SETTINGS": "report.figures.painter"},
    "report.results": dict.fromkeys(["MARKS", "option_column", "option_values"], "results.columns"),
    "report.samples": dict.fromkeys(["loss_sign", "measure_of"], "retired"),
    "report.layout": {"Column": "report.tables.measures:Statistic"},
    "report.tables": dict.fromkeys(["dataset_rows", "run_tables"], "report.tables.layouts"),
    "report.verify.papers": dict.fromkeys(["RESAMPLES", "STATS"], "report.verify.intervals"),
    "runner.coordinator": {"run_experiment": "api"},
    "runner.executors": {"usable_cores": "processes"},
    "runner.scoring": {"score": "retired"},
}


def _look_up(old: str, name: str) -> Any:
    place = NAMES.get(old, {}).get(name) or MODULES.get(old)
    if place is None or (name.startswith("__") and name != "__all__"):
        raise AttributeError(f"module 'elmbench.{old}' has no attribute {name!r}")
    path, _, new_name = place.partition(":")
    module = import_module(f"elmbench.{path}")
    if name == "__all__":
        return [known for known in [*vars(module), *NAMES.get(old, ())] if not known.startswith("_")]
    return getattr(module, new_name or name)


class _OldPaths(MetaPathFinder, Loader):
    def find_spec(self, fullname: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        package, _, old = fullname.partition(".")
        if package != "elmbench" or (old not in MODULES and old not in NAMES):
            return None
        spec = PathFinder.find_spec(fullname, path) or ModuleSpec(fullname, None)
        spec.loader_state, spec.loader = spec.loader, self
        return spec

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        if source := module.__spec__.loader_state:  # the module is still there, and only lost some names
            module.__loader__ = module.__spec__.loader = source
            source.exec_module(module)
        vars(module)["__getattr__"] = partial(_look_up, module.__name__.removeprefix("elmbench."))


def keep_old_paths() -> None:
    sys.meta_path.insert(0, _OldPaths())
