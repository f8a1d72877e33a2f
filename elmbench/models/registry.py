"""Every built-in model, by its name in a config. Each is imported when first asked for."""

from importlib import import_module

from elmbench.models.base import Model

MODELS = {
    "elm": "networks.elm:Elm",
    "ridge-elm": "networks.ridge_elm:RidgeElm",
    "kernel-elm": "networks.kernel_elm:KernelElm",
    "rvfl": "networks.rvfl:Rvfl",
    "ed-rvfl": "networks.ed_rvfl:EnsembleDeepRvfl",
    "deep-rvfl": "networks.deep_rvfl:DeepRvfl",
    "if-rvfl": "networks.rvfl:FuzzyRvfl",
    "nf-rvfl": "networks.nf_rvfl:NeuroFuzzyRvfl",
    "scn": "networks.scn:StochasticConfigurationNetwork",
    "esn": "networks.esn:EchoStateNetwork",
    "bls": "networks.bls:BroadLearningSystem",
    "os-elm": "networks.os_elm:OnlineSequentialElm",
    "op-elm": "networks.op_elm:OptimallyPrunedElm",
    "weighted-elm": "networks.weighted_elm:WeightedElm",
    "robust-elm": "networks.robust_elm:RobustElm",
    "elm-ip": "networks.elm_ip:ElmIp",
    "elm-bip": "networks.bip:ElmBip",
    "bayes-elm": "networks.bayes_elm:BayesElm",
    "anhna": "evolved.anhna_any:AnyOptimiserAnhna",
    "anhna-de": "evolved.anhna_de:AnhnaDe",
    "anhna-gpso": "evolved.anhna_pso:AnhnaGlobalPso",
    "anhna-lpso": "evolved.anhna_pso:AnhnaRingPso",
    "e-elm": "evolved.e_elm:EvolutionaryElm",
    "sae-elm": "evolved.sae_elm:SelfAdaptiveElm",
    "pso-elm": "evolved.pso_elm:SwarmElm",
    "gso-elm": "evolved.gso_elm:GroupSearchElm",
    "robust-anhna": "evolved.robust_anhna:RobustAnhna",
    "best-member": "committees.best_member:BestMember",
    "oracle-member": "committees.best_member:OracleMember",
    "committee": "committees.any_rule:AnyRuleCommittee",
    "mean-committee": "committees.mean:MeanCommittee",
    "ls-committee": "committees.ls:LsCommittee",
    "bayes-committee": "committees.bayes:BayesCommittee",
    "ridge-committee": "committees.ridge:RidgeCommittee",
    "lasso-committee": "committees.lasso:LassoCommittee",
    "elastic-net-committee": "committees.elastic_net:ElasticNetCommittee",
    "tuned-committee": "committees.tuned:TunedCommittee",
    "stacked-committee": "stacked.committee:StackedCommittee",
    "naive": "forecasting:Naive",
    "seasonal-naive": "forecasting:SeasonalNaive",
    "kalman-committee": "kalman.committee:KalmanCommittee",
    "ridge": "baselines.standard:Ridge",
    "svr": "baselines.standard:Svr",
    "logistic": "baselines.standard:Logistic",
    "svm": "baselines.standard:Svm",
    "random-forest": "baselines.standard:RandomForest",
    "extra-trees": "baselines.standard:ExtraTrees",
    "boosting": "baselines.standard:Boosting",
    "catboost": "catboost:CatBoost",
    "gp-ard": "baselines.standard:GpArd",
}


def model_class(name: str) -> type[Model]:
    module, _, attribute = MODELS[name].partition(":")
    return getattr(import_module(f"elmbench.models.{module}"), attribute)
