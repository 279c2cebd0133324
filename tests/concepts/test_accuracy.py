import re

import numpy as np
import pytest

from benchmarks.concept_accuracy import cso_cross_validation, f1_of_means
from tests.helpers import ROOT, needs_shared


@needs_shared
def test_the_readme_has_the_cross_validated_cso_figure():
    stated = re.search(r"CSO concepts score F1\s(\d\d\.\d)", (ROOT / "README.md").read_text())
    assert 100 * f1_of_means(np.array(cso_cross_validation(), float)) == pytest.approx(float(stated[1]), abs=0.35)
