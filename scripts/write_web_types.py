"""Writes the browser app's table of methods and its types of messages, from the `.proto` files.

Usage: python scripts/write_web_types.py DESCRIPTOR_SET OUT_DIR
"""

import sys
from pathlib import Path

from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorSet
from google.protobuf.descriptor_pool import DescriptorPool

PACKAGE = "rallylog.v1"
HEADING = "// `make proto` writes this file from proto/rallylog/v1.\n"
ASKED = """
/** A request may leave any field out. */
export type Asked<T> = T extends (infer E)[]
  ? Asked<E>[]
  : T extends object
    ? { [K in keyof T]?: Asked<T[K]> }
    : T;
"""
TEXT_TYPES = {
    FieldDescriptorProto.TYPE_STRING,
    FieldDescriptorProto.TYPE_BYTES,
    FieldDescriptorProto.TYPE_INT64,
    FieldDescriptorProto.TYPE_UINT64,
}


def name_of(described):
    if not described.full_name.startswith(PACKAGE):
        return "string"  # a Timestamp
    return described.full_name.removeprefix(PACKAGE).replace(".", "")


def type_of(field):
    if field.message_type and field.message_type.GetOptions().map_entry:
        return f"Record<string, {type_of(field.message_type.fields_by_name['value'])}>"
    if named := field.message_type or field.enum_type:
        one = name_of(named)
    elif field.type == field.TYPE_BOOL:
        one = "boolean"
    else:
        one = "string" if field.type in TEXT_TYPES else "number"
    return f"{one}[]" if field.is_repeated else one


def declarations(messages, enums):
    for enum in enums.values():
        values = "".join(f'\n  | "{value.name}"' for value in enum.values)
        yield f"export type {name_of(enum)} ={values};\n"
    for message in messages.values():
        if not message.GetOptions().map_entry:
            fields = "".join(
                f"  {field.json_name}{'?' if field.has_presence else ''}: {type_of(field)};\n"
                for field in message.fields
            )
            yield f"export interface {name_of(message)} {{\n{fields}}}\n"
            yield from declarations(message.nested_types_by_name, message.enum_types_by_name)


def signatures(title, methods):
    lines = "".join(
        f"  {method.name}: {{ request: Asked<{name_of(method.input_type)}>; "
        f"response: {name_of(method.output_type)} }};\n"
        for method in methods
    )
    return f"export interface {title} {{\n{lines}}}\n"


def table_row(method):
    path = f"/{method.containing_service.full_name}/{method.name}"
    has_id = str("request_id" in method.input_type.fields_by_name).lower()
    return f'  {method.name}: {{ path: "{path}", hasRequestId: {has_id} }},\n'


def main(descriptor_set, out):
    pool, files = DescriptorPool(), []
    for proto in FileDescriptorSet.FromString(descriptor_set.read_bytes()).file:
        pool.Add(proto)
        if proto.package == PACKAGE:
            files.append(pool.FindFileByName(proto.name))
    services = [service for file in files for service in file.services_by_name.values()]
    methods = [method for each in services for method in each.methods if method.name != "Play"]
    types = [HEADING + ASKED]
    for file in files:
        types += declarations(file.message_types_by_name, file.enum_types_by_name)
    types.append(signatures("Calls", [each for each in methods if not each.server_streaming]))
    types.append(signatures("Streams", [each for each in methods if each.server_streaming]))
    (out / "messages.d.ts").write_text("\n".join(types))
    rows = "".join(map(table_row, methods))
    (out / "methods.js").write_text(f"{HEADING}\nexport const METHODS = {{\n{rows}}};\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
