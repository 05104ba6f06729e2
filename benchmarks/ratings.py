"""Agreement with people's ratings."""

import numpy as np
from scipy.stats import spearmanr

from benchmarks.harness import data_folder, table
from benchmarks.stores import gold, opened

data = data_folder()
rows = gold(data, "pairs/ws353")
values = opened(data, "starter").score_pairs([(row["a"], row["b"]) for row in rows], measure="npmi")
agreement = spearmanr(np.nan_to_num(values, nan=-1), [float(row["rating"]) for row in rows])[0]
table("Spearman, starter", ["", "NPMI"], [["WS-353", agreement]])
