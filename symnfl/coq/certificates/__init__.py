"""Finds certificates for `theories/Certificates.v`. Coq checks each, so nothing here is trusted."""
