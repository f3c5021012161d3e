from typing import Any

from django.core.files.uploadedfile import UploadedFile

from grader.intake import size_limit, source_from_file


def source_from_upload(file: "UploadedFile[Any]") -> str:
    name = file.name or ""
    return source_from_file(name, file.read(size_limit(name) + 1))
