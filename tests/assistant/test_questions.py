import yaml

from benchmarks.assistant.judging import is_right
from benchmarks.assistant.world import HERE


def test_the_development_questions_are_answered(household):
    questions = yaml.safe_load((HERE / "development.yaml").read_bytes())
    answers = {
        each["q"]: is_right(household, each, each["q"])
        for language in questions.values()
        for each in language
    }
    wrong = [f"{asked} -> {reply}" for asked, (right, reply) in answers.items() if not right]
    assert not wrong, "\n".join(wrong)


def test_the_judge_refuses_a_wrong_answer(household):
    assert not is_right(household, {"messages": ["m1"]}, "Did John call yesterday?")[0]
    assert not is_right(household, {"messages": []}, "Purple monkey dishwasher.")[0]
    assert not is_right(household, {"free": True}, "Am I free at 1 today?")[0]
