"""Finds certificates for the checker in `theories/Certificates.v`. Coq checks each, so nothing here is trusted."""
