"""Any sequence of actions leaves the log as a plain model says: nothing entered changes unless it is changed."""

import tempfile
from contextlib import nullcontext
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path

import pytest
from hypothesis import settings, strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import posecls
from posecls.log.sessions import SESSION_GAP_SECONDS
from tests.log.workouts import DATE, made_up

ATHLETES = st.sampled_from(["Ana", "Bo"])
MINUTES = st.sampled_from([0, 20, 40, 60, 500])
SLOTS = (10, 40, 70)  # the second at which each set begins, so far apart that sets never meet
COUNTS = st.dictionaries(
    st.sampled_from(SLOTS), st.tuples(st.sampled_from(["squat", "row"]), st.integers(1, 3)), min_size=1
)


@dataclass
class Kept:
    """`sets` has, by slot, the name, the turns, the load and the note. `history` has what each undo brings back."""

    athlete: str
    minutes: int
    source: tuple[str, int]
    counted: dict
    sets: dict
    proposal: dict | None = None
    history: list = field(default_factory=list)

    def change(self, sets, *, always=False):
        if always or sets != self.sets:
            self.history.append((self.sets, self.counted))
            self.sets = sets


def sets_of(counted):
    return {slot: [name, [slot + 2 * rep for rep in range(count)], None, ""] for slot, (name, count) in counted.items()}


class LogMachine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.log, self.model, self.last_number = posecls.Log(Path(self.folder.name, "log.sqlite")), {}, 0

    def teardown(self):
        self.folder.cleanup()

    def pick(self, data):
        number = data.draw(st.sampled_from(sorted(self.model)))
        return number, self.model[number]

    def sources_of(self, athlete):
        return {kept.source for kept in self.model.values() if kept.athlete == athlete}

    @initialize(counted=COUNTS)
    def begin(self, counted):
        self.keep("Ana", 0, "a.csv", 0, counted)

    @rule(
        athlete=ATHLETES,
        minutes=MINUTES,
        name=st.sampled_from(["a.csv", "b.csv"]),
        person=st.integers(0, 1),
        counted=COUNTS,
    )
    def keep(self, athlete, minutes, name, person, counted):
        found = made_up(*(part[:2] for _, part in sorted(sets_of(counted).items())), person=person, name=name)
        number = self.log.keep(found, athlete, date=DATE + timedelta(minutes=minutes), person=person).id
        same = [old for old, kept in self.model.items() if (kept.athlete, kept.source) == (athlete, (name, person))]
        assert number == min(same, default=self.last_number + 1)
        if not same:
            self.model[number], self.last_number = (
                Kept(athlete, minutes, (name, person), counted, sets_of(counted)),
                number,
            )
        elif (kept := self.model[number]).history:
            kept.proposal = None if counted == kept.counted else counted
        else:
            kept.counted, kept.sets, kept.proposal = counted, sets_of(counted), None

    @precondition(lambda self: self.model)
    @rule(data=st.data(), counted=COUNTS)
    def recount(self, data, counted):
        _, kept = self.pick(data)
        self.keep(kept.athlete, 0, *kept.source, counted)

    @precondition(lambda self: self.model)
    @rule(
        data=st.data(),
        kind=st.sampled_from(["rename", "load", "note", "strike", "add", "remove"]),
        value=st.integers(1, 3),
    )
    def correct(self, data, kind, value):
        number, kept = self.pick(data)
        if not (sets := deepcopy(kept.sets)):
            return
        slot = data.draw(st.sampled_from(sorted(sets)))
        part = sets[slot]
        second = part[1][-1] + 1 if kind == "add" else part[1][-1]
        self.log.correct(number, kind, second, str(value))
        match kind:
            case "rename":
                part[0] = str(value)
            case "load":
                part[2] = value
            case "note":
                part[3] = str(value)
            case "add":
                part[1].append(second)
            case "strike":
                part[1].pop()
        if kind == "remove" or not part[1]:
            del sets[slot]
        kept.change(sets)

    @precondition(lambda self: self.model)
    @rule(data=st.data())
    def undo(self, data):
        number, kept = self.pick(data)
        self.log.undo(number)
        if kept.history:
            kept.sets, kept.counted = kept.history.pop()

    @precondition(lambda self: any(kept.proposal for kept in self.model.values()))
    @rule(take=st.booleans())
    def settle(self, take):
        number, kept = next(pair for pair in self.model.items() if pair[1].proposal)
        self.log.settle(number, take=take)
        if take:
            entered = {slot: part for slot, part in kept.sets.items() if part[2:] != [None, ""]}
            taken = {slot: part[:2] + entered.get(slot, part)[2:] for slot, part in sets_of(kept.proposal).items()}
            kept.change(entered | taken, always=True)
            kept.counted = kept.proposal
        kept.proposal = None

    @precondition(lambda self: self.model)
    @rule(data=st.data(), athlete=ATHLETES, minutes=MINUTES)
    def move(self, data, athlete, minutes):
        number, kept = self.pick(data)
        twice = kept.athlete != athlete and kept.source in self.sources_of(athlete)
        with pytest.raises(posecls.InputError) if twice else nullcontext():
            self.log.move(number, athlete=athlete, date=DATE + timedelta(minutes=minutes))
            kept.athlete, kept.minutes = athlete, minutes

    @precondition(lambda self: any(kept.athlete == "Bo" for kept in self.model.values()))
    @rule()
    def merge(self):
        with pytest.raises(posecls.InputError) if self.sources_of("Ana") & self.sources_of("Bo") else nullcontext():
            self.log.rename_athlete("Bo", "Ana")
            for kept in self.model.values():
                kept.athlete = "Ana"

    @precondition(lambda self: len(self.model) > 1)
    @rule(data=st.data(), athlete=ATHLETES)
    def delete(self, data, athlete):
        number, kept = self.pick(data)
        if kept.athlete == athlete:
            self.log.delete(number, athlete)
            del self.model[number]
        else:
            with pytest.raises(posecls.InputError):
                self.log.delete(number, athlete)

    @invariant()
    def the_log_is_as_the_model(self):
        entries = list(self.log.entries())
        assert [entry.id for entry in entries] == sorted(
            self.model, key=lambda number: (self.model[number].minutes, number)
        )
        for entry in entries:
            kept = self.model[entry.id]
            shown = [[part.name, [rep.turn for rep in part.reps], part.load_kg, part.note] for part in entry.parts()]
            assert shown == [part for _, part in sorted(kept.sets.items())]
            assert (entry.athlete, entry.date) == (kept.athlete, DATE + timedelta(minutes=kept.minutes))
            assert (entry.corrections, bool(entry.proposal)) == (len(kept.history), bool(kept.proposal))
        assert self.log.athletes() == sorted({kept.athlete for kept in self.model.values()})
        sessions = []
        for entry in sorted(entries, key=lambda entry: entry.athlete):
            last = sessions[-1][-1] if sessions else None
            near = last and (entry.date - last.date).total_seconds() <= SESSION_GAP_SECONDS + last.workout.seconds
            if not near or last.athlete != entry.athlete:
                sessions.append([])
            sessions[-1].append(entry)
        assert all(len({entry.session for entry in session}) == 1 for session in sessions)
        assert len({entry.session for entry in entries}) == len(sessions)


TestLog = LogMachine.TestCase
TestLog.settings = settings(max_examples=40, stateful_step_count=25)
