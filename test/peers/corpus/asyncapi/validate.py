"""For each case, the values that fit none of its schemas."""
import json
import sys

from jsonschema import Draft7Validator, FormatChecker


def refused(case):
    validators = [Draft7Validator(schema, format_checker=FormatChecker()) for schema in case["schemas"]]
    return [value for value in case["values"] if not any(one.is_valid(value) for one in validators)]


json.dump([refused(case) for case in json.load(sys.stdin)], sys.stdout)
