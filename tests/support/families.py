"""The registry's families with their profiles, as parameters that carry the mark `family`."""

import importlib
from dataclasses import replace
from typing import NamedTuple

import pytest

from pqflow.build.kernel import project_kernel, project_tops
from pqfpga import families
from pqfpga.runtime.scheme import EXPAND
from tests.support.planted import broken_kernel
from tests.support.profile import Profile


def load_profile(name):
    module = f"tests.{name}.profile"
    try:
        return getattr(importlib.import_module(module), name.upper())
    except ModuleNotFoundError as error:
        if not module.startswith(error.name):
            raise
        raise LookupError(f"{name} is registered, so it needs tests/{name}/profile.py") from None


PROFILES = [load_profile(family.name) for family in families.FAMILIES]
WITH_EXPANDERS = [profile for profile in PROFILES if EXPAND in profile.roles]


def profile_of(scheme):
    """The profile and the parameter set of a scheme's name."""
    profile = PROFILES[families.FAMILIES.index(families.family_of(scheme))]
    return profile, families.find(scheme).verifying.parameter_set


class Target(NamedTuple):
    """An operation of a family, on one build of the IP that serves it."""

    profile: Profile
    role: str
    defines: tuple[str, ...] = ()
    stand_in: str | None = None

    @property
    def top(self):
        return self.stand_in or self.profile.top(self.role)

    @property
    def is_default(self):
        return not self.defines and not self.stand_in

    @property
    def name(self):
        knobs = (define.removeprefix("PQFPGA_") for define in self.defines)
        return "-".join(filter(None, [self.profile.name, self.role, self.stand_in, *knobs]))

    def operation(self, parameter_set=None):
        return self.profile.operation(self.role, parameter_set).among([self.top])

    def kernel(self, *changes):
        return broken_kernel(self.top, *changes, defines=self.defines)


def targets(*, secret=False, tuned=False):
    """Every operation, or those with a secret; if `tuned`, on the overlays' other builds too."""
    return [
        Target(profile, role, *build)
        for profile in PROFILES
        for role in (profile.secret_roles if secret else profile.roles)
        for build in [(), *(_other_builds(profile, role) if tuned else ())]
    ]


def _other_builds(profile, role):
    yield from ((defines, None) for defines in profile.knobs(profile.top(role)))
    yield from (((), ip.name) for ip, _ in profile.operation(role).stand_ins)


def mark_of(profile):
    """With the name as a keyword too, which is all that `-m 'family(name="NAME")'` looks at."""
    return pytest.mark.family(profile.name, name=profile.name)


def case(profile, *values, id, marks=()):
    return pytest.param(*values, id=id, marks=[mark_of(profile), *marks])


def each_target(chosen, *, tuned_marks=()):
    return pytest.mark.parametrize(
        "target",
        [case(t.profile, t, id=t.name, marks=() if t.is_default else tuned_marks) for t in chosen],
    )


def each_kernel(*, ip_marks=(), tops=None):
    """Every top in hls/, and the overlays' other builds. `ip_marks` are for the schemes' IPs."""
    cases = []
    for top in project_tops() if tops is None else tops:
        kernel = project_kernel(top)
        owners = [profile for profile in PROFILES if profile.name == kernel.source.parents[1].name]
        marks = [mark_of(profile) for profile in owners]
        builds = [()]
        if owners and top in owners[0].all_tops:
            marks, builds = [*marks, *ip_marks], [(), *owners[0].knobs(top)]
        for defines in builds:
            name = "-".join([top, *(define.removeprefix("PQFPGA_") for define in defines)])
            cases.append(pytest.param(replace(kernel, defines=defines), id=name, marks=marks))
    return pytest.mark.parametrize("kernel", cases)


def each_of(profiles):
    return pytest.mark.parametrize("profile", [case(p, p, id=p.name) for p in profiles])


def schemes(profiles=PROFILES, chosen=slice(None)):
    """The names of those families' schemes."""
    return [case(p, name, id=name) for p in profiles for name in p.family.scheme_names[chosen]]


SMALLEST, LARGEST = slice(1), slice(-1, None)

each_profile = each_of(PROFILES)
each_stand_in = pytest.mark.parametrize(
    ("profile", "top"),
    [case(p, p, top, id=top) for p in PROFILES for top in p.all_tops if top not in p.tops],
)
each_scheme = pytest.mark.parametrize("scheme", schemes())
each_smallest_scheme = pytest.mark.parametrize("scheme", schemes(chosen=SMALLEST))


def on_schemes(*profiles):
    """Limits the fixture `csim` to these families."""
    return pytest.mark.parametrize("csim", schemes(profiles), indirect=True)
