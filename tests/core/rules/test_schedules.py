import numpy as np
import pytest

from perceptron_gui import train


@pytest.mark.parametrize("model", ["adaline", "logistic", "svm"])
@pytest.mark.parametrize("method", ["sgd", "minibatch", "bgd"])
def test_rows_of_zeros_with_no_bias_have_an_automatic_rate_and_move_no_weight(model, method):
    result = train(np.zeros((40, 2)), [0, 1] * 20, model=model, method=method, bias=False, scale=False, epochs=2)
    assert result.weights.tolist() == [0, 0]
