import {createApp} from 'vue';
import Flows from './Flows.vue';

createApp(Flows).mount('#app');
