// Starts Swagger UI. Its validator is off, since that would send the server's address to another site.

SwaggerUIBundle({ url: "openapi.json", dom_id: "#reference", validatorUrl: null, defaultModelsExpandDepth: 0 });
