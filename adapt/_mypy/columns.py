"""The type of `t.field`, for a Table of structs."""

from mypy import errorcodes
from mypy.expandtype import expand_type_by_instance
from mypy.maptype import map_instance_to_supertype
from mypy.plugin import AttributeContext
from mypy.types import Instance, Type, get_proper_type

from adapt._mypy import rule


def column(ctx: AttributeContext, name: str) -> Type:
    """A Table for a nested struct. Any other column is `Any`: no type says where it is, or whether it is ragged."""
    table = ctx.type
    item = get_proper_type(table.args[0]) if isinstance(table, Instance) and table.args else None
    if not (isinstance(table, Instance) and isinstance(item, Instance) and rule.is_struct(item.type)):
        return ctx.default_attr_type
    owner = next((base for base in item.type.mro if name in rule.facts(base).get("fields", ())), None)
    if owner is None:
        ctx.api.fail(f'"Table[{item.type.name}]" has no column "{name}"', ctx.context, code=errorcodes.ATTR_DEFINED)
    elif (declared := owner.names[name].type) and name not in rule.facts(owner)["host"]:
        kind = get_proper_type(expand_type_by_instance(declared, map_instance_to_supertype(item, owner)))
        if isinstance(kind, Instance) and rule.is_struct(kind.type):
            return table.copy_modified(args=[kind])
    return ctx.default_attr_type
