"""import-linter's contract for families, which it takes from the registry. See pyproject.toml."""

from collections.abc import Iterator

from grimp import ImportGraph
from importlinter import Contract, ContractCheck, fields, output

from pqfpga.families import FAMILIES


class FamilyContract(Contract):
    """Nothing imports a family, and what loading one imports lies in the layers `below`.

    The registry loads a family and its parts by name, which no other contract can see.
    """

    below = fields.ListField(subfield=fields.StringField())

    def check(self, graph: ImportGraph, verbose: bool, **_: object) -> ContractCheck:
        faults = [fault for family in FAMILIES for fault in self._faults(graph, family.package)]
        return ContractCheck(kept=not faults, metadata={"faults": faults})

    def render_broken_contract(self, check: ContractCheck) -> None:
        for fault in check.metadata["faults"]:
            output.print_error(fault)

    def _faults(self, graph: ImportGraph, package: str) -> Iterator[str]:
        own = {package, *graph.find_descendants(package)}
        for module in sorted(own):
            for importer in sorted(graph.find_modules_that_directly_import(module) - own):
                yield f"{importer} imports {module}"
        below = tuple(f"{layer}." for layer in self.below)  # type: ignore[attr-defined]
        for module in sorted(graph.find_upstream_modules(package) - own):
            if not f"{module}.".startswith(below):
                yield " -> ".join(graph.find_shortest_chain(package, module) or ())
