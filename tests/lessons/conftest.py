import pytest

from course import Marking


@pytest.fixture
def lesson(request):
    """The one whose number is in the test's name. The test must leave nothing of it unchecked."""
    marking = Marking.of_number(int(request.node.name.split("_")[1]))
    yield marking
    assert marking.what_is_left() == []
