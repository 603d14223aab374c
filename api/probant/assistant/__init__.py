"""Optional help with an answer, from stewards' lessons and language models."""
