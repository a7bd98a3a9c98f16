"""Reads a scrape, with Prometheus's own parser."""

from collections import Counter

from prometheus_client.parser import text_string_to_metric_families


def samples_of(reply):
    """Each sample, under its name and then its labels' values, in the order of the labels' names."""
    assert reply.status_code == 200, reply.text
    samples = [sample for family in text_string_to_metric_families(reply.text) for sample in family.samples]
    return Counter({(each.name, *dict(sorted(each.labels.items())).values()): each.value for each in samples})
