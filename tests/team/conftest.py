import pytest

from tests.sandbox import git
from tests.team.people import Person


@pytest.fixture
def clone(tmp_path, project):
    """Makes a person with a fresh clone of one shared repository."""
    git(tmp_path, "clone", "-q", "--bare", project, "origin.git")
    people = []

    def make(name):
        git(tmp_path, "clone", "-q", "origin.git", name)
        people.append(Person(tmp_path / f"{name}-home", tmp_path / name))
        return people[-1]

    yield make
    for person in people:
        person.store.close()


@pytest.fixture
def ann(clone):
    return clone("ann")


@pytest.fixture
def bob(clone):
    return clone("bob")
