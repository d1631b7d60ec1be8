"""What a `Play` frame can carry."""

from rallylog.v1.match_service_pb2 import Command

# A method's name, and its field in a Command and in a Reply.
PLAY_FIELDS = {
    field.message_type.name.removesuffix("Request"): field.name
    for field in Command.DESCRIPTOR.oneofs_by_name["call"].fields
    if field.message_type
}
