"""Every built-in model, by its name in a config. Each is imported when first asked for."""

from importlib import import_module

from elmbench.models.base import Model

MODELS = {
    "elm": "elm:Elm",
    "elm-bip": "bip:ElmBip",
    "bayes-elm": "bayes_elm:BayesElm",
    "anhna-de": "anhna_de:AnhnaDe",
    "anhna-gpso": "anhna_pso:AnhnaGlobalPso",
    "anhna-lpso": "anhna_pso:AnhnaRingPso",
    "e-elm": "e_elm:EvolutionaryElm",
    "best-member": "best_member:BestMember",
    "oracle-member": "best_member:OracleMember",
    "mean-committee": "mean_committee:MeanCommittee",
    "ls-committee": "ls_committee:LsCommittee",
    "bayes-committee": "bayes_committee:BayesCommittee",
    "ridge-committee": "ridge_committee:RidgeCommittee",
    "lasso-committee": "lasso_committee:LassoCommittee",
    "elastic-net-committee": "elastic_net_committee:ElasticNetCommittee",
    "tuned-committee": "tuned_committee:TunedCommittee",
    "ridge": "baselines:Ridge",
    "svr": "baselines:Svr",
    "extra-trees": "baselines:ExtraTrees",
    "boosting": "baselines:Boosting",
    "gp-ard": "baselines:GpArd",
}


def model_class(name: str) -> type[Model]:
    module, _, attribute = MODELS[name].partition(":")
    return getattr(import_module(f"elmbench.models.{module}"), attribute)
