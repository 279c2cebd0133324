def upload(name, text, encoding="utf-8"):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": text.encode(encoding)}
