"""A stored metamodel as something that works without the server."""

from knowledge import store
from knowledge.exports.formulas import has_formulas
from knowledge.exports.python import python_module
from knowledge.exports.workbook import workbook
from knowledge.models.releases import Metamodel
from knowledge.releases import refuse_if_withdrawn
from metamodels.classes.report import class_quality
from metamodels.inputs import quantity
from metamodels.metamodel import Metamodel as Model
from products.downloads import Download, file_name
from products.errors import InputError
from products.spreadsheets import XLSX


def metamodel_file(metamodel: Metamodel) -> Download:
    """What `slassy predict` and `metamodels.load` open."""
    refuse_if_withdrawn(metamodel)
    return Download(_name(metamodel, "slassy"), bytes(metamodel.content), "application/octet-stream")


def as_workbook(metamodel: Metamodel, best_readable: bool = False) -> Download:
    model, target = _readable(metamodel, best_readable), metamodel.target
    content = workbook(model, f"{target.part.name}: {target.name}", _about(metamodel, model))
    return Download(_name(metamodel, "xlsx", model.report["winner"]), content, XLSX)


def as_python(metamodel: Metamodel, best_readable: bool = False) -> Download:
    model = _readable(metamodel, best_readable)
    content = python_module(model, _about(metamodel, model)).encode()
    return Download(_name(metamodel, "py", model.report["winner"]), content, "text/x-python; charset=utf-8")


def _readable(metamodel: Metamodel, best_readable: bool) -> Model:
    """Another model gives other numbers than the server does, so it is never put in unasked."""
    refuse_if_withdrawn(metamodel)
    model = store.opened(metamodel)
    if has_formulas(model):
        return model
    refusal = f"This metamodel ({model.report['winner']}) cannot be written as formulas."
    if not has_formulas(model.readable):
        raise InputError(f"{refusal} Download its file instead.")
    if not best_readable:
        other = model.readable.report["winner"]
        raise InputError(f"{refusal} Add readable=true for the best one that can ({other}).", "readable")
    return model.readable


def _about(metamodel: Metamodel, model: Model) -> str:
    part, report = metamodel.target.part, model.report
    error = f"a typical error (RMSE) of {quantity(report['rmse'], model.unit, 3)}"
    text = (
        f"Version {metamodel.version} for {model.target} of {part.name}: {report['winner']}, learnt from "
        f"{report['runs']} runs, with {class_quality(report['metrics']) if model.classes else error}."
    )
    if model.study.cut is not None:
        text += f" The classes are below and above {quantity(model.study.cut, model.study.unit, 7)}."
    if report["winner"] != metamodel.report["winner"]:
        text += (
            f" The server answers with another model ({metamodel.report['winner']}), so its values differ."
        )
    if not report["skill"]:
        text += " It predicts no better than a guess that ignores the inputs."
    return f"{text} The runs are synthetic." if part.synthetic else text


def _name(metamodel: Metamodel, suffix: str, learner: str = "") -> str:
    target = metamodel.target
    return file_name(target.part.name, target.name, f"v{metamodel.version}", learner, suffix=suffix)
