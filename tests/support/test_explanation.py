import json
import pickle

from goose_markov.errors import GooseError, RulesetError
from goose_markov.support.explanation import Explanation, headed, message_of, statement_of

SLOW = Explanation("it is slow.", "Use --games.")


def test_it_is_the_whole_text_wherever_a_string_is_wanted():
    assert SLOW == str(GooseError(SLOW)) == json.loads(json.dumps(SLOW)) == "it is slow. Use --games."


def test_the_statement_outlasts_an_error_and_a_trip_to_another_process():
    for error in (GooseError(SLOW), RulesetError(SLOW)):
        arrived = pickle.loads(pickle.dumps(error))
        assert (message_of(arrived), statement_of(arrived)) == (SLOW, "it is slow.")


def test_any_other_message_is_all_statement():
    assert statement_of("it is slow.") == statement_of(GooseError("it is slow.")) == "it is slow."


def test_a_page_has_a_name_where_the_terminal_has_a_label():
    assert headed(SLOW, "pond.toml", "The Pond") == "pond.toml: it is slow. Use --games."
    assert headed(SLOW, "pond.toml", "The Pond").statement == "The Pond: it is slow."
    assert headed(SLOW, "pond.toml").statement == "it is slow."
