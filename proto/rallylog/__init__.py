"""The gRPC API: `rallylog.v1` has the `.proto` files and the code generated from them."""
