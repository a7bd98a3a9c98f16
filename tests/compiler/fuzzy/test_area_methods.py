import numpy as np
import pytest

from tests.compiler.fuzzy.outputs import AREA_METHODS, METHODS, Output


def all_results(load, output, *degrees):
    return [output.result(load, method, *degrees) for method in AREA_METHODS]


def test_a_clipped_triangle_gives_what_geometry_says(load):
    found = all_results(load, Output([{"triangle": [0, 0, 6]}]), 0.5)
    assert found == pytest.approx([7 / 3, 2.25, 1.5, 0, 3])


def test_sum_aggregates_rule_by_rule(load):
    output = Output([{"triangle": [0, 0, 6]}], aggregation="sum", concluded=[0, 0])
    assert output.result(load, "centroid", 0.5, 0.5) == pytest.approx(7 / 3)


def test_a_summed_activation_is_not_capped_for_a_defuzzifier(load):
    output = Output([{"rectangle": [0, 2]}, {"rectangle": [8, 10]}], (0, 10), "product", "sum", [0, 0, 0, 1])
    assert output.result(load, "centroid", 1, 1, 1, 1) == pytest.approx(3)


def test_only_the_part_of_a_set_inside_the_range_counts(load):
    assert all_results(load, Output([{"rectangle": [6, 99]}]), 1) == pytest.approx([8, 8, 8, 6, 10])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("ends", [(0, 10), (0, 1), (1, 2)])
def test_a_lone_active_singleton_is_the_answer_of_every_defuzzifier(load, method, ends):
    assert Output([{"singleton": 1}, {"ramp": [0, 3]}], ends).result(load, method, 1, 0) == 1


def test_the_centroid_of_singletons_is_their_weighted_average(load):
    assert Output([{"singleton": 2}, {"singleton": 10}]).result(load, "centroid", 0.6, 0.2) == pytest.approx(4)


def test_the_centroid_of_singletons_in_one_place_is_still_their_weighted_average(load):
    output = Output([{"singleton": 2}, {"singleton": 2}, {"singleton": 10}], aggregation="sum")
    assert output.result(load, "centroid", 0.3, 0.3, 0.2) == pytest.approx(4)


def test_beside_another_set_a_singleton_has_no_area_but_may_be_the_maximum(load):
    output = Output([{"singleton": 9}, {"rectangle": [0, 2]}])
    assert all_results(load, output, 1, 0.1) == pytest.approx([1, 1, 9, 9, 9])


@pytest.mark.parametrize("method", [method for method in METHODS if method != "weighted_sum"])
def test_a_wholly_negative_range_keeps_its_results(load, method):
    output = Output([{"ramp": [-15, -30]}, {"ramp": [-25, -10]}], (-30, -10))
    results = output.results(load, method, [[0, 0], [1, 0], [0, 1], [0.3, 0.6], [1e-9, 0]])
    assert ((results >= -30) & (results <= -10)).all()


@pytest.mark.parametrize(
    ("sets", "middle"),
    [
        ([{"triangle": [0, 1, 2]}, {"triangle": [5, 6, 7]}], 3.5),
        ([{"rectangle": [0.1, 0.4]}, {"rectangle": [7.3, 7.6]}], 3.85),
        ([{"singleton": 1}, {"singleton": 6}], 3.5),
        ([{"cosine": [1.1, 2]}, {"cosine": [6.3, 2]}], 3.7),
        ([{"semi_ellipse": [0.1, 2.1]}, {"semi_ellipse": [5.3, 7.3]}], 3.7),
        ([{"pi_shape": [1.13, 1.7, 2.1, 2.67]}, {"pi_shape": [6.43, 7.0, 7.4, 7.97]}], 4.55),
        ([{"gaussian": [2.3, 0.2]}, {"gaussian": [6.1, 0.2]}], 4.2),
        ([{"cosine": [1, 2]}, {"cosine": [5.5, 1]}, {"cosine": [8, 1]}], 3.5),
    ],
)
@pytest.mark.parametrize(
    ("implication", "aggregation"),
    [("min", "max"), ("product", "sum"), ("einstein", "probabilistic"), ("hamacher", "hamacher")],
)
def test_the_bisector_of_equal_halves_is_the_middle_of_the_gap(load, sets, middle, implication, aggregation):
    rows = [[degree] * len(sets) for degree in (1, 0.7, 0.5, 0.123)]
    results = Output(sets, (0, 10), implication, aggregation).results(load, "bisector", rows)
    assert results == pytest.approx([middle] * len(rows), abs=1e-3)


def test_the_bisector_leaves_the_gap_for_a_slightly_larger_half(load):
    output = Output([{"rectangle": [0, 2]}, {"rectangle": [8, 10]}])
    assert output.result(load, "bisector", 0.5, 0.5 + 1e-7) == pytest.approx(8, abs=1e-3)


@pytest.mark.parametrize(("lead", "expected"), [(1e-13, [6.5, 0, 10]), (1e-11, [8.5, 7, 10])])
def test_heights_tie_only_within_a_trillionth_and_stretches_weigh_by_length(load, lead, expected):
    output = Output([{"rectangle": [0, 1]}, {"rectangle": [7, 10]}])
    assert all_results(load, output, 0.5, 0.5 * (1 + lead))[2:] == pytest.approx(expected)


def test_mean_of_max_averages_peaks_only_where_there_is_no_stretch(load):
    output = Output([{"triangle": [0, 1, 2]}, {"gaussian": [4, 0.5]}, {"rectangle": [8, 8.5]}])
    assert output.results(load, "mean_of_max", [[1, 1, 0], [1, 1, 1]]) == pytest.approx([2.5, 8.25])


def test_mean_of_max_weighs_stretches_however_narrow(load):
    output = Output([{"rectangle": [1, 1 + 3e-9]}, {"rectangle": [9, 9 + 1e-9]}])
    assert output.result(load, "mean_of_max", 1, 1) == pytest.approx(3, abs=1e-3)


def test_a_drastic_aggregation_sees_that_a_gaussian_never_ends(load):
    output = Output([{"gaussian": [1, 0.1]}, {"gaussian": [2, 0.1]}], aggregation="drastic")
    assert all_results(load, output, 0.5, 0.5) == pytest.approx([5, 5, 5, 0, 10])


@pytest.mark.parametrize("fuzzy_set", [{"gaussian": [4, 1]}, {"sigmoid": [4, 50]}, {"bell": [4, 1, 20]}])
def test_a_drastic_implication_finds_no_area_where_a_curve_only_rounds_to_one(load, fuzzy_set):
    output = Output([fuzzy_set], implication="drastic", options={"default": -1})
    assert all_results(load, output, 0.5) == [-1] * 5


@pytest.mark.parametrize("degree", [1e-10, 1e-25, 1e-100])
def test_the_faintest_activation_gives_the_centroid_of_the_tails_that_it_cuts(load, degree):
    xs = np.linspace(0, 10, 100_001)
    first, second = np.exp(-(((xs - 2) / 0.3) ** 2) / 2), np.exp(-(((xs - 7) / 0.2) ** 2) / 2)
    shape = np.maximum(np.minimum(first, degree), np.minimum(second, degree / 30))
    found = Output([{"gaussian": [2, 0.3]}, {"gaussian": [7, 0.2]}]).result(load, "centroid", degree, degree / 30)
    assert found == pytest.approx(np.average(xs, weights=shape), abs=1e-3)
