export const notify = (text) => new Notification(text);
