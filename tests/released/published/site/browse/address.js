const baseUrl = "https://example.com/schemas";
