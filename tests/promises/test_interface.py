import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet

from tests.promises.addresses import proto_files
from tests.promises.interface import (
    BASELINE,
    baseline,
    broken,
    current,
    packages,
    private_but_reachable,
    promises_of,
)


def test_each_package_says_what_is_public():
    assert [package.__name__ for package in packages() if not hasattr(package, "__all__")] == []


def test_whatever_a_public_name_takes_or_gives_is_public():
    assert private_but_reachable() == []


def test_no_program_that_worked_with_a_release_breaks():
    assert broken(baseline(), current()) == []


def test_what_is_new_is_in_the_baseline():
    assert sorted(current() - baseline()) == [], "If these are meant to be public: make baseline"


def names_in(described, outer=""):
    """Yields the name of a `.proto` file, and of each service, call, message and field in it."""
    yield (name := f"{outer}/{described.name}")
    for field, value in described.ListFields():
        if field.is_repeated and field.message_type:
            for inner in value:
                yield from names_in(inner, name) if hasattr(inner, "name") else ()


def test_what_is_new_in_the_api_is_in_its_baseline():
    """`buf breaking` guards only what that has."""
    pinned = FileDescriptorSet.FromString(BASELINE.with_name("api.binpb").read_bytes()).file
    today = [FileDescriptorProto.FromString(file.serialized_pb) for file in proto_files()]
    then, now = ({name for file in files for name in names_in(file)} for files in (pinned, today))
    assert "/rallylog/v1/match_service.proto/TapRequest/tap" in now
    assert sorted(now - then) == [], "Run: make baseline"


@pytest.mark.parametrize(
    ("later", "breaks"),
    [
        (lambda match, taps=1, *, quiet=False: None, False),
        (lambda match=None, taps=1: None, False),
        (lambda match, count=1: None, True),
        (lambda match, taps=2: None, True),
        (lambda match, taps: None, True),
        (lambda match, *, taps=1: None, True),
        (lambda match, side=None, taps=1: None, True),
        (lambda match, taps=1, *, side: None, True),
    ],
)
def test_what_counts_as_a_break(later, breaks):
    before, after = (set(promises_of("undo", each)) for each in (lambda match, taps=1: None, later))
    assert bool(broken(before, after)) == breaks
